#include <array>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/team_repository.pb.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/parents.h"
#include "provider/backends/github/sources/grants.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

class TeamRepository : public sdk::TypedExternal<v1alpha1::TeamRepository, Api> {
 public:
  using TypedExternal::TypedExternal;

  absl::StatusOr<sdk::Observation> Observe() override {
    const auto [team_id, repository_id] = SplitPair(resource_.id);
    const auto [named_team, named_repository] = SplitPair(resource_.external_name);
    const std::string_view team_name = Either(spec_.team_id(), named_team);
    name_ = Either(spec_.repository(), named_repository);
    ASSIGN_OR_RETURN(const std::optional<TeamInfo> team,
                     FindNamedTeam(resource_, team_id, team_name));
    if (!team) return sdk::Observation{.obstacle = NoSuchTeam(api_, team_name)};
    if (name_.empty()) return sdk::Observation{.obstacle = NoSuchRepository(api_, name_)};
    team_ = *team;

    const std::string named = name_;
    observe::Key key{std::string(Either(repository_id, resource_.pins.Find("Repository", named))),
                     absl::AsciiStrToLower(name_)};
    pinned_ = !key.id.empty();
    ASSIGN_OR_RETURN(std::optional<observe::Record> grant,
                     reader_.Find(TeamGrants(), team_.scope(), key));
    sdk::Observation seen;
    if (!grant) {
      ASSIGN_OR_RETURN(const auto repository, FindRepository(api_, reader_, key.id, key.name));
      if (!repository) return sdk::Observation{.obstacle = NoSuchRepository(api_, name_)};
      name_ = repository->name;
      repository_id_ = repository->id;
      seen.obstacle = repository->frozen;
      if (key.id.empty() && key.name != absl::AsciiStrToLower(name_) && !repository->transferred) {
        key = {repository_id_, absl::AsciiStrToLower(name_)};  // It was named by an old name.
        ASSIGN_OR_RETURN(grant, reader_.Find(TeamGrants(), team_.scope(), key));
      }
    }
    if (grant) {
      name_ = JsonView(grant->fields)["repository"].text();
      repository_id_ = grant->id;
      seen.fields = std::move(grant->fields);
      seen.fields[FIELD(team_id)] = team_.id;
      if (seen.fields.contains("archived")) seen.obstacle = seen.frozen = ArchivedRepository(name_);
      ASSIGN_OR_RETURN(const bool direct, LeaveOutInherited(seen));
      if (direct) seen.identity = identity();
    }
    resource_.pins.Set("Repository", named, repository_id_);
    seen.natural_key = identity().id;
    return seen;
  }

  absl::StatusOr<sdk::Identity> Create() override {
    ASSIGN_OR_RETURN(std::string path, Path());
    RETURN_IF_ERROR(api_.Write("PUT", std::move(path), body()));
    return identity();
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    ASSIGN_OR_RETURN(std::string path, Path());
    return api_.Write("PUT", std::move(path), body());
  }

  absl::Status Delete() override {
    ASSIGN_OR_RETURN(std::string path, Path());
    return api_.Write("DELETE", std::move(path));
  }

 private:
  sdk::Identity identity() const {
    return {JoinPair(team_.id, repository_id_), JoinPair(team_.id, name_)};
  }
  absl::StatusOr<std::string> Path() {
    if (pinned_) RETURN_IF_ERROR(ConfirmName(api_, repository_id_, name_));
    return GrantPath(api_, team_.id, name_);
  }

  json::object body() const {
    return {{"permission", RoleForWrite(Either(spec_.permission(), "pull"))}};
  }

  // A team's listing shows the higher of its own role and its parent's, and does not say which.
  // Returns false if the team has no grant of its own.
  absl::StatusOr<bool> LeaveOutInherited(sdk::Observation& seen) {
    if (team_.parent_id.empty()) return true;
    const std::string shown(JsonView(seen.fields)[FIELD(permission)].text());
    ASSIGN_OR_RETURN(const auto inherited,
                     reader_.Peek(TeamGrants(), {.id = team_.parent_id},
                                  {repository_id_, absl::AsciiStrToLower(name_)}));
    if (!inherited || JsonView(inherited->fields)["permission"].text() != shown) return true;
    ASSIGN_OR_RETURN(const auto own,
                     reader_.Find(DirectTeamGrants(), {.id = repository_id_}, {.id = team_.id}));
    if (!own) return false;
    const std::string_view role = JsonView(own->fields)["permission"].text();
    // That listing cannot name a custom role, and may itself show the inherited one.
    if (RankOf(shown) && RankOf(spec_.permission())) seen.fields[FIELD(permission)] = role;
    if (JsonView(seen.fields)[FIELD(permission)].text() == shown &&
        RankOf(spec_.permission()).value_or(0) < RankOf(shown).value_or(1)) {
      seen.accepted[std::string(FIELD(permission))] =
          absl::StrCat("the team inherits ", shown, " from its parent");
    }
    return true;
  }

  TeamInfo team_;
  std::string repository_id_;
  bool pinned_ = false;  // To an ID, where a new grant by name takes whatever has that name.
  std::string name_;     // The repository's present one.
};

void TouchGrants(Event& event) {
  if (!event["repository"]) return;
  const observe::Key repository = event.KeyOf("repository", "name");
  if (event.name != "repository") {
    event.Within("team", TeamGrants(), repository);
    return event.Within("repository", DirectTeamGrants(), event.KeyOf("team", "slug"));
  }
  // A team's grants carry the repository's name, and whether it is archived.
  constexpr std::array<std::string_view, 5> kActions = {"archived", "unarchived", "deleted",
                                                        "renamed", "transferred"};
  if (absl::c_linear_search(kActions, event["action"].text()))
    event.Anywhere(TeamGrants(), repository);
}

}  // namespace

Declaration TeamRepositoryKind() {
  return {.kind = sdk::KindOf<TeamRepository>(),
          .listings = {{&TeamGrants(), "repository"}},
          // A team's own role is told from an inherited one only where a role is declared.
          .refine =
              [](const observe::Record& /*item*/, const sdk::Wanted& /*wanted*/,
                 sdk::Candidate& candidate) {
                candidate.probes["permission"] = "admin";
                return true;
              },
          .touch = TouchGrants};
}

}  // namespace frugal::github
