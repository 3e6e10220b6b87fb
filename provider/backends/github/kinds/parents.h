// Finds the repository or team that an object names, so that a reused name leads nowhere.
#pragma once

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/sdk/kind.h"

namespace frugal::github {

// Each looks by `bound_id` if that is set, else by what the name was pinned to, else by the name.
// It then pins the name to what it found.
absl::StatusOr<std::optional<RepositoryInfo>> FindNamedRepository(
    const sdk::ResourceContext& resource, std::string_view bound_id, std::string_view name);
absl::StatusOr<std::optional<TeamInfo>> FindNamedTeam(const sdk::ResourceContext& resource,
                                                      std::string_view bound_id,
                                                      std::string_view name);

}  // namespace frugal::github
