// The subcommand `migrate`.
#pragma once

#include <string>
#include <vector>

#include "provider/cli/common/console.h"
#include "provider/cli/migrate/convert.h"

namespace frugal::cli {

struct MigrateOptions {
  std::vector<std::string> paths;
  std::vector<std::string> kinds;  // Those to write; empty for all.
  ConvertOptions convert;
};

// Returns the exit status.
int RunMigrate(Console& console, const MigrateOptions& options);

}  // namespace frugal::cli
