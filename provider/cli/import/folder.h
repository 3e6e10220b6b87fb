// Writes an import as a folder of files.
#pragma once

#include <map>
#include <string>

#include "absl/status/status.h"

namespace frugal::cli {

// Text, by the `home` of its candidates.
using Files = std::map<std::string, std::string>;

// OK if the folder is missing, or holds no manifest that an import could replace or repeat.
absl::Status CheckUnused(const std::string& folder);
// A file that is there is added to.
absl::Status WriteFolder(const std::string& folder, const Files& files);

}  // namespace frugal::cli
