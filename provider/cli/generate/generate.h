// The subcommand `generate`.
#pragma once

#include <string>
#include <vector>

#include "provider/cli/common/connection.h"

namespace frugal::cli {

struct GenerateOptions {
  std::string openapi;
  std::string overrides;
  std::string group;
  std::string base_url;
  std::vector<std::string> kinds;  // Empty for all.
};

// Returns the exit status.
int RunGenerate(Context& context, const GenerateOptions& options);

}  // namespace frugal::cli
