// Which teams have which role in which repositories.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/observe/source.h"

namespace frugal::github {

// Scope: a team. Items: repositories, with `repository`, `permission` and, if so, `archived`. It
// includes what the team inherits from its ancestors.
const observe::Source& TeamGrants();
// Scope: a repository. Items: the teams that were given it directly, with `permission`.
const observe::Source& DirectTeamGrants();

absl::StatusOr<std::string> GrantPath(Api& api, std::string_view team_id,
                                      std::string_view repository);

// A role as writes spell it, such as "push" for "Write". A custom role stays as it is.
std::string RoleForWrite(std::string_view role);
// A role from RoleForWrite, as invitations spell it.
std::string RoleForInvitation(std::string_view role);
// Higher grants more. Empty for a custom role.
std::optional<int> RankOf(std::string_view role);

}  // namespace frugal::github
