// The teams and users that have a role in the whole organisation.
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/organization_role_team.pb.h"
#include "apis/github/v1alpha1/organization_role_user.pb.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/parents.h"
#include "provider/backends/github/sources/members.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// The scope is the listing's path. Items are roles, teams or users.
class RoleSource : public RestSource {
 public:
  explicit RoleSource(const Paging& paging = {})
      : RestSource({.name = "organization-roles", .point_cost = 0}, paging) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.id;
  }
  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    if (entry["assignment"].text() == "indirect") return std::nullopt;
    return MakeItem(entry["id"].id(), Either(entry["slug"].text(), entry["login"].text()), {});
  }
};

struct RoleList : RoleSource {
  RoleList() : RoleSource({.per_page = 0, .wrapper = "roles"}) {}
};

std::string RolesPath(const Api& api) { return api.organization_path() + "/organization-roles"; }

struct Holders {
  std::string_view collection;
  std::string_view field;

  observe::Scope ScopeOf(const Api& api, std::string_view role) const {
    return {absl::StrCat(RolesPath(api), "/", http::Escape(role), "/", collection)};
  }
};

constexpr Holders kTeams = {"teams",
                            FIELD_OF(v1alpha1::OrganizationRoleTeam::Parameters, team_slug)};
constexpr Holders kUsers = {"users", FIELD_OF(v1alpha1::OrganizationRoleUser::Parameters, login)};

class Assignment : public Resident {
 public:
  Assignment(const sdk::ResourceContext& resource, const Holders* holders)
      : Resident(resource), holders_(*holders) {}

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(Write("PUT"));
    return identity();
  }
  absl::Status Update(const sdk::Changes& /*changes*/) override { return absl::OkStatus(); }
  absl::Status Delete() override { return Write("DELETE"); }

 private:
  absl::Status ObserveInside(sdk::Observation& seen) override {
    role_ = Named("roleId");
    const std::string named = Named(holders_.field);
    key_ = {std::string(Either(BoundKey(), resource_.pins.Find("User", named))),
            absl::AsciiStrToLower(named)};
    if (&holders_ == &kTeams) {
      ASSIGN_OR_RETURN(team_, FindNamedTeam(resource_, BoundKey(), named));
      if (!team_) {
        seen.obstacle = NoSuchTeam(api_, named);
        return absl::OkStatus();
      }
      key_ = {team_->id, team_->slug};
    }
    ASSIGN_OR_RETURN(const auto holder,
                     reader_.Find(The<RoleSource>(), holders_.ScopeOf(api_, role_), key_));
    if (holder) key_ = {holder->id, holder->name};
    seen.natural_key = JoinPair(role_, key_.name);
    if (!holder) return absl::OkStatus();
    if (!team_) resource_.pins.Set("User", named, key_.id);
    seen.identity = identity();
    seen.fields[holders_.field] = key_.name;
    ASSIGN_OR_RETURN(seen.fields["roleId"], ParseJson(role_));
    return absl::OkStatus();
  }

  // GitHub takes only a slug or a login, which may have gone to another.
  absl::Status Write(std::string method) {
    if (team_) {
      RETURN_IF_ERROR(ConfirmSlug(api_, *team_));
    } else {
      ASSIGN_OR_RETURN(const User user, ReadUser(api_, key_.id, key_.name));
      key_ = {user.id, absl::AsciiStrToLower(user.login)};
    }
    return api_.Write(std::move(method),
                      absl::StrCat(RolesPath(api_), "/", holders_.collection, "/",
                                   http::Escape(key_.name), "/", http::Escape(role_)));
  }

  sdk::Identity identity() const {
    return IdentityOf(JoinPair(role_, key_.id), {{"roleId", role_}, {holders_.field, key_.name}});
  }

  const Holders& holders_;
  std::string role_;
  observe::Key key_;
  std::optional<TeamInfo> team_;
};

template <const Holders& kHolders>
absl::Status Search(Api& api, observe::Reader& reader, std::vector<json::object>& found) {
  ASSIGN_OR_RETURN(const std::vector<observe::Record> roles,
                   reader.All(The<RoleList>(), {RolesPath(api)}));
  // Every listing is asked for before one is waited for, so that they are read together.
  absl::Status status;
  for (const observe::Record& role : roles) {
    const auto holders = reader.All(The<RoleSource>(), kHolders.ScopeOf(api, role.id));
    status.Update(holders.status());
    ASSIGN_OR_RETURN(const json::value id, ParseJson(role.id));
    for (const observe::Record& holder : holders.value_or(std::vector<observe::Record>())) {
      found.push_back({{"roleId", id}, {kHolders.field, holder.name}});
    }
  }
  return status;
}

template <typename Message, const Holders& kHolders>
Declaration Declare() {
  return {.kind = SharedKind<Assignment, Message>(&kHolders),
          .discovered = Declaration::Discovered::kIfReadable,
          .search = Search<kHolders>};
}

}  // namespace

Declaration RoleTeamKind() { return Declare<v1alpha1::OrganizationRoleTeam, kTeams>(); }
Declaration RoleUserKind() { return Declare<v1alpha1::OrganizationRoleUser, kUsers>(); }

}  // namespace frugal::github
