#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "apis/github/v1alpha1/team.pb.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/parents.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/http/url.h"
#include "provider/schema/wire.h"

namespace frugal::github {
namespace {

// In the memo: GitHub made the token's user a maintainer of the new team, and that is not undone
// yet.
constexpr std::string_view kCreatorRemains = "creatorRemains";

// Only a point read has it, so only a team that declares one pays for it.
class LdapSource : public RestSingleton {
 public:
  LdapSource() : RestSingleton("team-ldap") {}

 private:
  absl::StatusOr<std::string> Path(Api& api, const observe::Scope& scope) const override {
    return TeamPath(api, scope.id);
  }
  json::object ToFields(JsonView body) const override {
    return {{"ldapDn", body["ldap_dn"].text()}};
  }
};

class Team : public sdk::TypedExternal<v1alpha1::Team, Api> {
 public:
  using TypedExternal::TypedExternal;

  absl::StatusOr<sdk::Observation> Observe() override {
    const std::string& name = resource_.external_name;
    observe::Key key{.id = std::string(Either(resource_.id, IsNumeric(name) ? name : "")),
                     .name = name.empty() || IsNumeric(name) ? SlugOf(spec_.name())
                                                             : absl::AsciiStrToLower(name)};
    // GitHub respells other letters in ways that it does not publish.
    if (key.id.empty() && name.empty() && !std::ranges::all_of(spec_.name(), absl::ascii_isascii)) {
      ASSIGN_OR_RETURN(const std::vector<observe::Record> teams, reader_.All(Teams(), {}));
      for (const observe::Record& team : teams) {
        if (absl::EqualsIgnoreCase(JsonView(team.fields)["name"].text(), spec_.name()))
          key.name = team.name;
      }
    }
    if (key.id.empty() && key.name.empty()) return sdk::Observation();
    ASSIGN_OR_RETURN(std::optional<observe::Record> record, reader_.Find(Teams(), {}, key));
    sdk::Observation seen{.natural_key =
                              JoinPair(api_.owner_key(), record ? record->name : key.name)};
    if (record) {
      id_ = record->id;
      seen.identity = {id_, id_};
      seen.fields = std::move(record->fields);
    }
    if (resource_.deleting) return seen;
    RETURN_IF_ERROR(ObserveParent(seen));
    if (!record) return seen;

    if (spec_.has_ldap_dn()) {
      ASSIGN_OR_RETURN(const auto ldap, reader_.Find(The<LdapSource>(), {.id = id_}, {}));
      if (ldap) ApplyMergePatch(seen.fields, ldap->fields);
    }
    if (resource_.recovering && name.empty() && !spec_.create_default_maintainer()) {
      resource_.memo[kCreatorRemains] = true;
    }
    if (resource_.memo.contains(kCreatorRemains)) {
      seen.hidden_differences.push_back({"createDefaultMaintainer", true, false});
    }
    return seen;
  }

  absl::StatusOr<sdk::Identity> Create() override {
    json::object body = schema::ToWire(resource_.schema.parameters, resource_.parameters);
    if (parent_) {
      body["parent_team_id"] = json::parse(parent_->id);
      body.emplace("privacy", "closed");  // A nested team cannot be secret.
    }
    ASSIGN_OR_RETURN(const json::value made,
                     api_.Create("POST", api_.organization_path() + "/teams", std::move(body)));
    id_ = JsonView(made)["id"].id();
    if (!spec_.create_default_maintainer() && !RemoveCreator().ok()) {
      resource_.memo[kCreatorRemains] = true;
    }
    return sdk::Identity{id_, id_};
  }

  absl::Status Update(const sdk::Changes& changes) override {
    if (changes.contains(FIELD(create_default_maintainer))) RETURN_IF_ERROR(RemoveCreator());
    json::object body = schema::ToWire(resource_.schema.parameters, changes);
    body.erase("ldap_dn");
    if (changes.contains(FIELD(parent_team_id))) {
      if (!parent_ && !spec_.parent_team_id().empty()) {
        return absl::FailedPreconditionError(NoSuchTeam(api_, spec_.parent_team_id()));
      }
      body["parent_team_id"] = parent_ ? json::parse(parent_->id) : json::value();
    }
    ASSIGN_OR_RETURN(const std::string path, TeamPath(api_, id_));
    if (!body.empty()) RETURN_IF_ERROR(api_.Write("PATCH", path, std::move(body)));
    if (!changes.contains(FIELD(ldap_dn))) return absl::OkStatus();
    return api_.Write("PATCH", absl::StrCat("/admin/ldap/teams/", id_, "/mapping"),
                      {{"ldap_dn", spec_.ldap_dn()}});
  }

  // GitHub would delete the child teams too, and nobody asked for that.
  absl::Status Delete() override {
    ASSIGN_OR_RETURN(const std::string path, TeamPath(api_, id_));
    ASSIGN_OR_RETURN(const json::value children, api_.Get(path + "/teams?per_page=5"));
    if (!JsonView(children).first()) return api_.Write("DELETE", path);
    return absl::FailedPreconditionError(absl::StrFormat(
        "deleting this team would delete its child teams too (%s); delete or move them first",
        absl::StrJoin(JsonView(children).array(), ", ", [](std::string* out, JsonView child) {
          out->append(child["slug"].text());
        })));
  }

  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    ASSIGN_OR_RETURN(const std::string path, TeamPath(api_, id_));
    ASSIGN_OR_RETURN(const json::value team, api_.Get(path));
    return api_.LocalTime(JsonView(team)["created_at"].text());
  }

 private:
  // The parent may be declared by ID or by slug.
  absl::Status ObserveParent(sdk::Observation& seen) {
    const std::string& declared = spec_.parent_team_id();
    const JsonView fields(seen.fields);
    if (declared.empty() || declared == fields["parentTeamId"].text()) return absl::OkStatus();
    const std::string pinned = resource_.pins.Find("Team", declared);
    if (pinned.empty() ? absl::EqualsIgnoreCase(declared, fields["parentSlug"].text())
                       : pinned == fields["parentTeamId"].text()) {
      resource_.pins.Set("Team", declared, fields["parentTeamId"].text());
      seen.fields[FIELD(parent_team_id)] = declared;
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(parent_, FindNamedTeam(resource_, "", declared));
    if (!parent_) seen.obstacle = NoSuchTeam(api_, declared);
    return absl::OkStatus();
  }

  absl::Status RemoveCreator() {
    ASSIGN_OR_RETURN(const std::string login, api_.CallerLogin());
    ASSIGN_OR_RETURN(const std::string path, TeamPath(api_, id_));
    if (!login.empty()) {
      RETURN_IF_ERROR(
          api_.Write("DELETE", absl::StrCat(path, "/memberships/", http::Escape(login))));
    }
    resource_.memo.erase(kCreatorRemains);
    return absl::OkStatus();
  }

  std::string id_;
  std::optional<TeamInfo> parent_;  // Looked up only where it is not the present one.
};

}  // namespace

Declaration TeamKind() {
  return {.kind = sdk::KindOf<Team>(),
          .listings = {{&Teams()}},
          .refine =
              [](const observe::Record& item, const sdk::Wanted& /*wanted*/,
                 sdk::Candidate& candidate) {
                candidate.aliases["parentTeamId"] = JsonView(item.fields)["parentSlug"].text();
                return !item.fields.contains("enterprise");
              },
          .touch =
              [](Event& event) {
                if (!event["repository"]) event.Anywhere(Teams(), event.KeyOf("team", "slug"));
              }};
}

}  // namespace frugal::github
