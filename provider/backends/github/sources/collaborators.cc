#include "provider/backends/github/sources/collaborators.h"

#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/connection_source.h"
#include "provider/backends/github/sources/grants.h"

namespace frugal::github {
namespace {

// The edge's own permission is the highest from any source. An owner of the organisation can have
// a second source in the repository, which is always admin.
std::string DirectRole(JsonView edge) {
  std::string role;
  for (const JsonView source : edge["permissionSources"].array()) {
    if (source["source"]["__typename"].text() != "Repository" || !source["roleName"]) continue;
    if (role.empty() || role == "admin") role = RoleForWrite(source["roleName"].text());
  }
  return role.empty() ? RoleForWrite(edge["permission"].text()) : role;
}

class CollaboratorSource : public ConnectionSource {
 public:
  CollaboratorSource()
      : ConnectionSource("collaborators", /*batch=*/50,
                         {.field = "collaborators",
                          .filter = "affiliation: DIRECT",
                          .list = "edges",
                          .entry = "permission node { login databaseId } "
                                   "permissionSources { roleName source { __typename } }"}) {}

 private:
  std::string_view Dispensable() const override {
    return "permissionSources { roleName source { __typename } }";
  }

  observe::Item ToItem(JsonView edge) const override {
    const std::string_view login = edge["node"]["login"].text();
    return MakeItem(edge["node"]["databaseId"].id(), login,
                    {{"username", login}, {"permission", DirectRole(edge)}});
  }
};

class InvitationSource : public RestSource {
 public:
  InvitationSource() : RestSource({.name = "repository-invitations", .point_cost = 0}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return absl::StrCat("/repositories/", scope.id, "/invitations");
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    const JsonView user = entry["invitee"];
    if (!user) return std::nullopt;  // Invited by e-mail.
    json::object fields = {{"username", user["login"].text()},
                           {"permission", RoleForWrite(entry["permissions"].text())},
                           {"invitationId", entry["id"].id()}};
    if (entry["expired"].flag()) fields["expired"] = true;
    return MakeItem(user["id"].id(), user["login"].text(), fields);
  }
};

}  // namespace

const observe::Source& Collaborators() { return The<CollaboratorSource>(); }
const observe::Source& RepositoryInvitations() { return The<InvitationSource>(); }

}  // namespace frugal::github
