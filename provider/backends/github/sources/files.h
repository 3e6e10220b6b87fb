// Single files in repositories, by the hash of their content.
#pragma once

#include <string_view>

#include "provider/observe/source.h"

namespace frugal::github {

// Scope: FileScope. Always one nameless item, with `sha` if the file exists, `directory` if
// something else has its path, and `missingBranch` if a repository with commits lacks the branch.
const observe::Source& Files();

observe::Scope FileScope(const observe::Scope& repository, std::string_view branch,
                         std::string_view path);

}  // namespace frugal::github
