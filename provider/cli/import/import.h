// The subcommand `import`.
#pragma once

#include <string>
#include <vector>

#include "provider/cli/common/connection.h"

namespace frugal::cli {

struct ImportOptions {
  std::string group;  // Such as "github".
  std::string credentials;
  std::vector<std::string> kinds;        // Empty for all.
  std::vector<std::string> collections;  // By their names or their typed kinds.
  std::string match;
  std::string ns;
  std::string config;
  std::vector<std::string> configs;  // Files with a ProviderConfig, for an API that needs one.
  std::string out;
  std::vector<std::string> undeclared_in;
  bool manage = false;
  bool allow_delete = false;
};

// Returns the exit status.
int RunImport(Context& context, const ImportOptions& options);

}  // namespace frugal::cli
