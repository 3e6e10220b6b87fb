#include "provider/backends/github/access.h"

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/kinds/actors.h"
#include "provider/backends/github/sources/grants.h"
#include "provider/backends/github/sources/members.h"

namespace frugal::github {
namespace {

using sdk::Access;
using sdk::Found;

constexpr const char* kAll = "*";

struct Team {
  std::string slug;
  std::vector<std::string> children;  // By ID.
  std::vector<std::string> members;
};

class Deriver {
 public:
  Deriver(const std::vector<Found>& found, Api& api) : api_(api) {
    for (const Found& each : found) by_kind_[each.candidate.kind].push_back(&each);
  }

  absl::StatusOr<std::vector<Access>> Run() && {
    AddPeople();
    AddGrants();
    AddProtections();
    RETURN_IF_ERROR(AddBypassers());
    AddReviewers();
    RETURN_IF_ERROR(AddOrganizationRoles());
    return std::move(rows_);
  }

 private:
  static JsonView FieldsOf(const Found* found) { return found->seen.fields; }
  static std::string ParentOf(const Found* found) { return found->candidate.names.front(); }
  static std::string LevelOf(const Found* found) {
    return RoleForInvitation(FieldsOf(found)["permission"].text());
  }

  void AddPeople() {
    for (const Found* team : by_kind_["Team"]) {
      const std::string& id = team->seen.identity->id;
      ids_by_slug_[teams_[id].slug = FieldsOf(team)["slug"].id()] = id;
      if (const std::string parent = FieldsOf(team)["parentTeamId"].id(); !parent.empty())
        teams_[parent].children.push_back(id);
    }
    for (const Found* place : by_kind_["TeamMembership"]) {
      if (place->seen.unready.empty())
        teams_[FieldsOf(place)["teamId"].id()].members.push_back(FieldsOf(place)["username"].id());
    }
    std::string base;
    for (const Found* settings : by_kind_["OrganizationSettings"])
      base = FieldsOf(settings)["defaultRepositoryPermission"].id();
    for (const Found* member : by_kind_["Membership"]) {
      const std::string login = FieldsOf(member)["username"].id();
      const bool owns = FieldsOf(member)["role"].text() == "admin";
      const bool invited = !member->seen.unready.empty();
      logins_[SplitPair(member->seen.identity->id).second] = login;
      if (owns && !invited) owners_.push_back(login);
      if (!owns && base == "none") continue;
      rows_.push_back({kAll, login, owns ? "admin" : std::string(Either(base, "unknown")),
                       invited ? "invitation"
                       : owns  ? "owner"
                               : "base permission"});
    }
  }

  // A row for each member of the team, and of the teams under it.
  void AddTeam(const std::string& id, const Access& row, std::string_view inherited_way,
               const std::string& below = "") {
    const Team team = teams_[id];
    const std::string chain = below.empty() ? team.slug : absl::StrCat(below, " > ", team.slug);
    for (const std::string& login : team.members) {
      rows_.push_back({row.resource, login, row.level,
                       below.empty() ? row.way : std::string(inherited_way),
                       row.through.empty() ? chain : absl::StrCat(row.through, ", team ", chain)});
    }
    for (const std::string& child : team.children) AddTeam(child, row, inherited_way, chain);
  }

  absl::Status AddUser(const std::string& id, Access row) {
    std::string& login = logins_[id];
    if (login.empty()) {
      ASSIGN_OR_RETURN(const User user, ReadUser(api_, id));
      login = user.login;
    }
    row.who = login;
    rows_.push_back(std::move(row));
    return absl::OkStatus();
  }

  void AddGrants() {
    for (const Found* grant : by_kind_["TeamRepository"]) {
      AddTeam(FieldsOf(grant)["teamId"].id(),
              {FieldsOf(grant)["repository"].id(), "", LevelOf(grant), "team"}, "parent team");
    }
    for (const Found* user : by_kind_["RepositoryCollaborator"]) {
      rows_.push_back({ParentOf(user), FieldsOf(user)["username"].id(), LevelOf(user),
                       user->seen.unready.empty() ? "direct" : "invitation"});
    }
    for (const Found* key : by_kind_["DeployKey"]) {
      rows_.push_back({ParentOf(key), FieldsOf(key)["title"].id(),
                       FieldsOf(key)["readOnly"].flag() ? "read" : "write", "key",
                       key->candidate.names.back()});
    }
    for (const Found* repository : by_kind_["Repository"]) {
      const std::string visibility = FieldsOf(repository)["visibility"].id();
      if (visibility != "private")
        rows_.push_back({ParentOf(repository),
                         visibility == "public" ? "(anyone)" : "(the enterprise)", "read",
                         visibility});
    }
  }

  void AddProtections() {
    for (const Found* rule : by_kind_["BranchProtection"]) {
      for (const auto& [pointer, level] :
           {std::pair("/forcePushBypassers", "force push"),
            std::pair("/requiredPullRequestReviews/0/pullRequestBypassers", "pull request"),
            std::pair("/requiredPullRequestReviews/0/dismissalRestrictions", "dismiss reviews"),
            std::pair("/restrictPushes/0/pushAllowances", "push")}) {
        for (const JsonView actor : FieldsOf(rule).At(pointer).array()) {
          Access row{ParentOf(rule), actor.id(), level, "bypass",
                     "protection " + FieldsOf(rule)["pattern"].id()};
          const size_t slash = row.who.find('/');
          if (!IsNodeId(row.who) && slash > 0) {
            AddTeam(ids_by_slug_[row.who.substr(slash + 1)], row, row.way);
            continue;
          }
          row.who = slash == 0 ? row.who.substr(1) : absl::StrCat("(app ", row.who, ")");
          rows_.push_back(std::move(row));
        }
      }
    }
  }

  absl::Status AddBypassers() {
    for (const std::string_view kind : {"RepositoryRuleset", "OrganizationRuleset"}) {
      for (const Found* ruleset : by_kind_[kind]) {
        for (const JsonView actor : FieldsOf(ruleset)["bypassActors"].array()) {
          const std::string_view type = actor["actorType"].text();
          const std::string id = actor["actorId"].id();
          const Access row{kind == "RepositoryRuleset" ? ParentOf(ruleset) : kAll,
                           absl::StrCat("(", type, id.empty() ? "" : " ", id, ")"),
                           actor["bypassMode"].id(), "bypass",
                           "ruleset " + FieldsOf(ruleset)["name"].id()};
          if (type == "Team") {
            AddTeam(id, row, row.way);
          } else if (type == "User") {
            RETURN_IF_ERROR(AddUser(id, row));
          } else if (type == "OrganizationAdmin") {
            for (const std::string& owner : owners_) rows_.emplace_back(row).who = owner;
          } else {
            rows_.push_back(row);
          }
        }
      }
    }
    return absl::OkStatus();
  }

  void AddReviewers() {
    for (const Found* environment : by_kind_["Environment"]) {
      const JsonView reviewers = FieldsOf(environment)["reviewers"].first();
      const Access row{ParentOf(environment), "", "approve", "reviewer",
                       "environment " + environment->candidate.names.back()};
      for (const JsonView team : reviewers["teams"].array()) AddTeam(team.id(), row, row.way);
      for (const JsonView login : reviewers["logins"].array())
        rows_.emplace_back(row).who = login.id();
    }
  }

  absl::Status AddOrganizationRoles() {
    const std::vector<const Found*>& teams = by_kind_["OrganizationRoleTeam"];
    const std::vector<const Found*>& users = by_kind_["OrganizationRoleUser"];
    if (teams.empty() && users.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const json::value roles,
                     api_.Get(api_.organization_path() + "/organization-roles"));
    std::map<std::string, std::string> names;
    for (const JsonView role : JsonView(roles)["roles"].array())
      names[role["id"].id()] = role["name"].id();
    const auto row_of = [&](const Found* holder) {
      return Access{kAll, FieldsOf(holder)["login"].id(), names[FieldsOf(holder)["roleId"].id()],
                    "organisation role"};
    };
    for (const Found* user : users) rows_.push_back(row_of(user));
    for (const Found* team : teams)
      AddTeam(ids_by_slug_[FieldsOf(team)["teamSlug"].id()], row_of(team), "organisation role");
    return absl::OkStatus();
  }

  Api& api_;
  std::map<std::string_view, std::vector<const Found*>> by_kind_;
  std::map<std::string, Team> teams_;  // By ID.
  std::map<std::string, std::string> ids_by_slug_;
  std::map<std::string, std::string> logins_;  // By ID.
  std::vector<std::string> owners_;
  std::vector<Access> rows_;
};

}  // namespace

sdk::AccessReport AccessReport() {
  return {
      {"BranchProtection", "DeployKey", "Environment", "Membership", "OrganizationRoleTeam",
       "OrganizationRoleUser", "OrganizationRuleset", "OrganizationSettings", "Repository",
       "RepositoryCollaborator", "RepositoryRuleset", "Team", "TeamMembership", "TeamRepository"},
      [](const std::vector<Found>& found, sdk::Session& session) {
        return Deriver(found, static_cast<Api&>(session)).Run();
      }};
}

}  // namespace frugal::github
