#include "provider/backends/github/webhook/events.h"

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "provider/backends/github/sources/collaborators.h"
#include "provider/backends/github/sources/deploy_keys.h"
#include "provider/backends/github/sources/files.h"
#include "provider/backends/github/sources/grants.h"
#include "provider/backends/github/sources/labels.h"
#include "provider/backends/github/sources/members.h"
#include "provider/backends/github/sources/organization_members.h"
#include "provider/backends/github/sources/protections.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/backends/github/sources/rulesets.h"
#include "provider/backends/github/sources/teams.h"

namespace frugal::github::webhook {
namespace {

// GitHub cuts a longer push's list of commits short.
constexpr size_t kMostListedCommits = 2048;

observe::Key KeyOf(JsonView thing, std::string_view name_field) {
  return {thing["id"].id(), absl::AsciiStrToLower(thing[name_field].text())};
}

class Event {
 public:
  explicit Event(JsonView payload) : payload_(payload) {}
  std::vector<Touch> Take() && { return std::move(touches_); }

  void Repository() {
    const observe::Key key = KeyOf(repository(), "name");
    Anywhere(Repositories(), key);
    // A team's grants carry the repository's name, and whether it is archived.
    if (IsOneOf({"archived", "unarchived", "deleted", "renamed", "transferred"})) {
      Anywhere(TeamGrants(), key);
    }
  }

  void InstallationRepositories() {
    for (const std::string_view list : {"repositories_added", "repositories_removed"}) {
      for (const JsonView each : payload_[list].array()) {
        Anywhere(Repositories(), KeyOf(each, "name"));
      }
    }
  }

  void Team() {
    const JsonView team = payload_["team"];
    if (!repository()) return Anywhere(Teams(), KeyOf(team, "slug"));
    Within(team, TeamGrants(), KeyOf(repository(), "name"));
    Within(repository(), DirectTeamGrants(), KeyOf(team, "slug"));
  }

  void TeamMember() { Within(payload_["team"], TeamMembers(), KeyOf(payload_["member"], "login")); }

  void OrganizationMember() {
    const bool invited = IsOneOf({"member_invited"});
    const JsonView user = invited ? payload_["user"] : payload_["membership"]["user"];
    if (!user) return;  // Invited by e-mail, or about the organisation itself.
    const observe::Key key = KeyOf(user, "login");
    Anywhere(OrganizationInvitations(), key);
    Anywhere(OrganizationMembers(), key);
    if (invited) return;
    Anywhere(OrganizationOwners(), key);
    // Joining makes pending places in teams active, and leaving ends them all.
    Anywhere(TeamMembers(), key);
  }

  void Collaborator() {
    const observe::Key key = KeyOf(payload_["member"], "login");
    Within(repository(), Collaborators(), key);
    Within(repository(), RepositoryInvitations(), key);
  }

  void ProtectionRule() {
    const JsonView rule = payload_["rule"];
    Within(repository(), ProtectionRules(),
           observe::Key{rule["id"].id(), std::string(rule["name"].text())});
    Within(rule, ProtectionBypassers(), observe::Key());
    Within(rule, ProtectionRestrictions(), observe::Key());
  }

  void AllProtectionRules() { Within(repository(), ProtectionRules()); }

  void Ruleset() {
    const JsonView ruleset = payload_["repository_ruleset"];
    if (ruleset["source_type"].text() == "Organization") {
      touches_.push_back({.source = &OrganizationRulesets()});
    } else {
      Within(repository(), RepositoryRulesets());
    }
    Within(ruleset, RulesetContents(), observe::Key());
    Within(ruleset, RulesetByPath(), observe::Key());
  }

  // The event lacks the node ID that a key is watched by.
  void DeployKey() {
    Within(repository(), DeployKeys());
    Within(repository(), DeployKeyNumbers());
  }

  void Label() { Within(repository(), Labels(), KeyOf(payload_["label"], "name")); }

  void Push() {
    std::string_view branch = payload_["ref"].text();
    if (!absl::ConsumePrefix(&branch, "refs/heads/")) return;
    const auto touch = [&](std::string_view path, bool prefix) {
      touches_.push_back({&Files(), FileScope({repository()["id"].id()}, branch, path).id,
                          observe::Key(), prefix});
    };
    const json::array& commits = payload_["commits"].array();
    if (payload_["forced"].flag() || payload_["created"].flag() || commits.empty() ||
        commits.size() >= kMostListedCommits) {
      return touch("", /*prefix=*/true);  // Its commits do not tell all that has changed.
    }
    std::set<std::string_view> paths;
    for (const JsonView commit : commits) {
      for (const std::string_view list : {"added", "modified", "removed"}) {
        for (const JsonView path : commit[list].array()) paths.insert(path.text());
      }
    }
    for (const std::string_view path : paths) touch(path, /*prefix=*/false);
  }

 private:
  JsonView repository() const { return payload_["repository"]; }
  bool IsOneOf(std::initializer_list<std::string_view> actions) const {
    return std::ranges::find(actions, payload_["action"].text()) != actions.end();
  }

  void Anywhere(const observe::Source& source, observe::Key key) {
    touches_.push_back({.source = &source, .key = std::move(key)});
  }
  void Within(JsonView parent, const observe::Source& source,
              std::optional<observe::Key> key = std::nullopt) {
    // With no ID, it would stand for every parent.
    if (std::string id = parent["id"].id(); !id.empty()) {
      touches_.push_back({&source, std::move(id), std::move(key)});
    }
  }

  JsonView payload_;
  std::vector<Touch> touches_;
};

struct Reading {
  std::string_view event;
  void (Event::*read)();
};

constexpr auto kReadings = std::to_array<Reading>({
    {"branch_protection_configuration", &Event::AllProtectionRules},
    {"branch_protection_rule", &Event::ProtectionRule},
    {"deploy_key", &Event::DeployKey},
    {"installation_repositories", &Event::InstallationRepositories},
    {"label", &Event::Label},
    {"member", &Event::Collaborator},
    {"membership", &Event::TeamMember},
    {"organization", &Event::OrganizationMember},
    {"push", &Event::Push},
    {"repository", &Event::Repository},
    {"repository_ruleset", &Event::Ruleset},
    {"security_and_analysis", &Event::Repository},
    {"team", &Event::Team},
    {"team_add", &Event::Team},
});

}  // namespace

std::vector<Touch> TouchesOf(std::string_view event, JsonView payload) {
  const auto* const reading = std::ranges::find(kReadings, event, &Reading::event);
  if (reading == kReadings.end()) return {};
  Event touched(payload);
  (touched.*reading->read)();
  return std::move(touched).Take();
}

bool Concerns(JsonView payload, std::string_view owner) {
  const auto is_owner = [&](JsonView account) {
    return absl::EqualsIgnoreCase(account["login"].text(), owner);
  };
  // A transfer is announced to the new owner.
  return is_owner(payload["organization"]) || is_owner(payload["repository"]["owner"]) ||
         is_owner(payload["installation"]["account"]) || payload["action"].text() == "transferred";
}

}  // namespace frugal::github::webhook
