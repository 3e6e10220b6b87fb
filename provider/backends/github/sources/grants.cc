#include "provider/backends/github/sources/grants.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

constexpr auto kRoles =
    std::to_array<std::string_view>({"pull", "triage", "push", "maintain", "admin"});

// Only `role_name` can name a custom role, and older Enterprise Servers lack it.
std::string RoleOf(JsonView repository) {
  if (repository["role_name"]) return RoleForWrite(repository["role_name"].text());
  for (const std::string_view role : std::views::reverse(kRoles)) {
    if (repository["permissions"][role].flag()) return std::string(role);
  }
  return "";
}

class TeamGrantSource : public RestSource {
 public:
  TeamGrantSource()
      : RestSource({.name = "team-repositories"},
                   {.keep = {"id", "name", "full_name", "owner", "login", "archived", "role_name",
                             "permissions", "pull", "triage", "push", "maintain", "admin"}}) {}

  // A grant can be read only by the repository's name, which may have changed or been reused.
  absl::StatusOr<observe::PointRead> ReadOne(observe::Api& api, const observe::Scope& scope,
                                             const observe::Key& key, std::string_view etag,
                                             observe::Purpose purpose) const override {
    ASSIGN_OR_RETURN(observe::PointRead read, RestSource::ReadOne(api, scope, key, etag, purpose));
    if (read.unchanged || key.id.empty() || (read.item && read.item->id == key.id)) return read;
    ASSIGN_OR_RETURN(const observe::PointRead repository,
                     Repositories().ReadOne(api, {}, key, "", purpose));
    if (!repository.item || repository.item->name == key.name ||
        absl::StrContains(repository.item->name, '/')) {
      return observe::PointRead{};
    }
    return RestSource::ReadOne(api, scope, {key.id, repository.item->name}, "", purpose);
  }

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& scope) const override {
    ASSIGN_OR_RETURN(const std::string team, TeamPath(api, scope.id));
    return team + "/repos";
  }

  absl::StatusOr<Call> ItemCall(Api& api, const observe::Scope& scope,
                                const observe::Key& key) const override {
    ASSIGN_OR_RETURN(std::string path, GrantPath(api, scope.id, key.name));
    return Call{.path = std::move(path), .accept = "application/vnd.github.v3.repository+json"};
  }

  std::optional<observe::Item> ToItem(Api& api, JsonView entry) const override {
    json::object fields = {{"repository", entry["name"].text()}};
    if (const std::string role = RoleOf(entry); !role.empty()) fields["permission"] = role;
    if (entry["archived"].flag()) fields["archived"] = true;
    return MakeItem(entry["id"].id(), RepositoryKey(api, entry), fields);
  }
};

class DirectGrantSource : public RestSource {
 public:
  DirectGrantSource() : RestSource({.name = "repository-teams", .point_cost = 0}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return absl::StrCat("/repositories/", scope.id, "/teams");
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    if (entry["access_source"] && entry["access_source"].text() != "direct") return std::nullopt;
    return MakeItem(entry["id"].id(), entry["slug"].text(),
                    {{"permission", RoleForWrite(entry["permission"].text())}});
  }
};

}  // namespace

const observe::Source& TeamGrants() { return The<TeamGrantSource>(); }
const observe::Source& DirectTeamGrants() { return The<DirectGrantSource>(); }

absl::StatusOr<std::string> GrantPath(Api& api, std::string_view team_id,
                                      std::string_view repository) {
  ASSIGN_OR_RETURN(const std::string team, TeamPath(api, team_id));
  return absl::StrCat(team, "/repos/", http::Escape(api.owner_name()), "/",
                      http::Escape(repository));
}

std::string RoleForWrite(std::string_view role) {
  std::string folded = absl::AsciiStrToLower(role);
  if (folded == "read") return "pull";
  if (folded == "write") return "push";
  return std::ranges::find(kRoles, folded) != kRoles.end() ? folded : std::string(role);
}

std::string RoleForInvitation(std::string_view role) {
  return std::string(role == "pull" ? "read" : role == "push" ? "write" : role);
}

std::optional<int> RankOf(std::string_view role) {
  const auto* const found = std::ranges::find(kRoles, RoleForWrite(role));
  return found == kRoles.end() ? std::nullopt : std::optional<int>(found - kRoles.begin());
}

}  // namespace frugal::github
