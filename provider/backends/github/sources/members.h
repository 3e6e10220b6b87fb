// Users, and the teams that they belong to.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/observe/source.h"

namespace frugal::github {

// Scope: a team. Items are users, named by login: its own members, with `username` and `role`, and
// those invited to it, with `username` and `pending`. Members of child teams are left out.
const observe::Source& TeamMembers();

struct User {
  std::string id;
  std::string login;
};

// Asks GitHub: by `id` if that is set, since an old login may be a stranger's by now.
absl::StatusOr<User> ReadUser(Api& api, std::string_view id, std::string_view login = "");

// The user's key under their new login. Empty if they still have the old one, or are gone.
absl::StatusOr<std::optional<observe::Key>> RenamedUser(Api& api, const observe::Key& key);

// Why an object is not Ready while its user has not accepted.
std::string PendingInvitation(std::string_view login);

}  // namespace frugal::github
