// The subcommand `access`.
#pragma once

#include <string>

#include "provider/cli/common/connection.h"

namespace frugal::cli {

struct AccessOptions {
  std::string group;
  std::string credentials;
  std::string who;
  std::string resource;
  std::string format = "table";
};

// Returns the exit status.
int RunAccess(Context& context, const AccessOptions& options);

}  // namespace frugal::cli
