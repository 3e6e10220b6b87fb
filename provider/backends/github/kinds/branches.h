// A repository's branches, read afresh for a write.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "provider/backends/github/sources/repositories.h"

namespace frugal::github {

std::string BranchPath(const RepositoryInfo& repository, std::string_view branch);
// The commit at its tip. Empty if there is no branch of this name now.
absl::StatusOr<std::optional<std::string>> TipOf(Api& api, const RepositoryInfo& repository,
                                                 std::string_view branch);

// Starts at `sha` if that is given, and otherwise at the tip of `source`.
absl::Status CreateBranch(Api& api, const RepositoryInfo& repository, std::string_view branch,
                          std::string_view source, std::string_view sha);

// Escapes each part of a path.
std::string EscapeSegments(std::string_view path);

}  // namespace frugal::github
