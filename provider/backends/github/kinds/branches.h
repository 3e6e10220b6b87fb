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

}  // namespace frugal::github
