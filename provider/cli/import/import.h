// The subcommand `import`.
#pragma once

#include <string>
#include <vector>

#include "provider/cli/common/connection.h"

namespace frugal::cli {

struct ImportOptions {
  std::string group;  // "github" or "iam".
  std::string credentials;
  std::vector<std::string> kinds;  // Empty for all.
  std::string match;
  std::string ns;
  std::string config;
  bool manage = false;
  bool allow_delete = false;
};

// Returns the exit status.
int RunImport(Context& context, const ImportOptions& options);

}  // namespace frugal::cli
