#include "provider/backends/github/discovery.h"

#include <array>

#include "absl/strings/str_join.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/sources/actions.h"
#include "provider/backends/github/sources/collaborators.h"
#include "provider/backends/github/sources/deploy_keys.h"
#include "provider/backends/github/sources/environments.h"
#include "provider/backends/github/sources/grants.h"
#include "provider/backends/github/sources/hooks.h"
#include "provider/backends/github/sources/members.h"
#include "provider/backends/github/sources/organization_members.h"
#include "provider/backends/github/sources/protections.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/backends/github/sources/rulesets.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/base/status.h"

namespace frugal::github {
namespace {

using sdk::Candidate;
using sdk::Findings;
using sdk::Search;
using sdk::Wanted;

using observe::Record;

// What holds a collection: the organisation, a team, a repository or an environment.
struct Parent {
  observe::Scope scope;
  std::vector<std::string> names;
  std::string prefix;       // Of its children's external names.
  json::object parameters;  // By which its children name it.
};

// One kind whose resources are the items of one collection.
struct Listed {
  std::string_view kind;
  std::string_view what;
  const observe::Source& (*source)();
  // The item's field that people know it by. Empty stands for its name, and "#" for its ID.
  std::string_view label;
  // The parameter that takes that, which then also ends the external name.
  std::string_view parameter;
  // Where the external name is an ID instead.
  std::string (*external_name)(const Parent&, const Record&) = nullptr;
};

std::string OwnId(const Parent& /*parent*/, const Record& item) { return item.id; }
std::string PrefixedId(const Parent& parent, const Record& item) { return parent.prefix + item.id; }
std::string NodeId(const Parent& /*parent*/, const Record& item) {
  return JsonView(item.fields)["id"].id();
}

constexpr auto kOfOrganization = std::to_array<Listed>({
    {"OrganizationActionsSecret", "secrets", ActionsSecrets, "name", "secretName"},
    {"OrganizationActionsVariable", "variables", ActionsVariables, "name", "variableName"},
});
constexpr auto kOrganizationRulesets = std::to_array<Listed>({
    {"OrganizationRuleset", "rulesets", OrganizationRulesets, "", "", OwnId},
});
constexpr auto kMembers = std::to_array<Listed>({
    {"Membership", "members", OrganizationMembers, "username", "username"},
    {"Membership", "invitations", OrganizationInvitations, "username", "username"},
});
constexpr auto kOfTeam = std::to_array<Listed>({
    {"TeamMembership", "members", TeamMembers, "username", "username"},
    {"TeamRepository", "repositories", TeamGrants, "repository", "repository"},
});
constexpr auto kOfRepository = std::to_array<Listed>({
    {"RepositoryCollaborator", "collaborators", Collaborators, "username", "username"},
    {"RepositoryCollaborator", "invitations", RepositoryInvitations, "username", "username"},
    {"RepositoryRuleset", "rulesets", RepositoryRulesets, "", "", OwnId},
    // Its own name is its URL, which may be secret.
    {"RepositoryWebhook", "webhooks", Hooks, "#", "", OwnId},
    {"DeployKey", "deploy keys", DeployKeyNumbers, "#", "", PrefixedId},
    {"ActionsSecret", "secrets", ActionsSecrets, "name", "secretName"},
    {"ActionsVariable", "variables", ActionsVariables, "name", "variableName"},
});
constexpr auto kProtections = std::to_array<Listed>({
    {"BranchProtection", "branch protections", ProtectionRules, "", "", NodeId},
});
constexpr auto kOfEnvironment = std::to_array<Listed>({
    {"EnvironmentSecret", "secrets", ActionsSecrets, "name", "secretName"},
    {"EnvironmentVariable", "variables", ActionsVariables, "name", "variableName"},
});

// Runs `each` on every item of a collection.
Search List(std::string_view what, const observe::Source& source, const Parent& parent,
            std::function<void(Api&, const Record&, Findings&)> each) {
  return {.what = what,
          .where = parent.names.empty() ? "the organisation" : absl::StrJoin(parent.names, "/"),
          .run = [&source, scope = parent.scope, each = std::move(each)](
                     sdk::Session& session, observe::Reader& reader,
                     Findings& findings) -> absl::Status {
            ASSIGN_OR_RETURN(const std::vector<Record> items, reader.All(source, scope));
            for (const Record& item : items) each(static_cast<Api&>(session), item, findings);
            return absl::OkStatus();
          }};
}

Candidate CandidateOf(const Listed& listed, const Parent& parent, const Record& item) {
  std::string label = listed.label.empty() ? item.name : JsonView(item.fields)[listed.label].id();
  if (listed.label == "#") label = item.id;
  Candidate candidate{.kind = listed.kind,
                      .names = parent.names,
                      .external_name = listed.external_name != nullptr
                                           ? listed.external_name(parent, item)
                                           : parent.prefix + label,
                      .parameters = parent.parameters};
  if (!listed.parameter.empty()) candidate.parameters[listed.parameter] = label;
  // A team's own role is told from an inherited one only where a role is declared.
  if (listed.kind == "TeamRepository") candidate.probes["permission"] = "admin";
  candidate.names.push_back(std::move(label));
  return candidate;
}

void SearchIn(const Parent& parent, absl::Span<const Listed> kinds, const Wanted& wanted,
              Findings& findings) {
  for (const Listed& listed : kinds) {
    if (!wanted.Has(listed.kind)) continue;
    findings.searches.push_back(List(listed.what, listed.source(), parent,
                                     [&listed, parent](Api&, const Record& item, Findings& in) {
                                       in.candidates.push_back(CandidateOf(listed, parent, item));
                                     }));
  }
}

bool WantsAny(const Wanted& wanted, absl::Span<const Listed> kinds) {
  return std::ranges::any_of(kinds, [&](const Listed& listed) { return wanted.Has(listed.kind); });
}

void AddEnvironment(const Wanted& wanted, const Parent& repository, const Record& item,
                    Findings& findings) {
  constexpr Listed kEnvironment = {"Environment", "", nullptr, "environment", "environment"};
  Candidate environment = CandidateOf(kEnvironment, repository, item);
  environment.probes = {{"canAdminsBypass", true}};
  SearchIn({.scope = EnvironmentScope(repository.scope.id, environment.names.back()),
            .names = environment.names,
            .prefix = environment.external_name + ":",
            .parameters = environment.parameters},
           kOfEnvironment, wanted, findings);
  findings.candidates.push_back(std::move(environment));
}

void AddRepository(const Wanted& wanted, const RepositoryInfo& info, Findings& findings) {
  const std::string& name = info.name;
  Candidate repository{.kind = "Repository",
                       .names = {name},
                       .external_name = name,
                       .probes = {{"vulnerabilityAlerts", true}, {"pages", json::array()}},
                       .omitted = {"private", "hasDownloads"}};
  // Only one object should manage the default branch, and the Repository does so for free.
  if (wanted.Names("DefaultBranch")) {
    repository.omitted.emplace_back("defaultBranch");
    findings.candidates.push_back({"DefaultBranch", {name}, name});
  }
  findings.candidates.push_back(std::move(repository));

  const Parent parent{info.scope(), {name}, name + ":", {{"repository", name}}};
  findings.candidates.push_back({"IssueLabels", {name}, name, parent.parameters});
  SearchIn(parent, kOfRepository, wanted, findings);
  SearchIn({info.scope(), {name}, "", {{"repositoryId", name}}}, kProtections, wanted, findings);
  if (!wanted.Has("Environment") && !WantsAny(wanted, kOfEnvironment)) return;
  findings.searches.push_back(List("environments", Environments(), parent,
                                   [&wanted, parent](Api&, const Record& item, Findings& in) {
                                     AddEnvironment(wanted, parent, item, in);
                                   }));
}

void AddTeam(const Wanted& wanted, const Record& team, Findings& findings) {
  findings.candidates.push_back({"Team", {team.name}, team.id});
  SearchIn({.scope = {team.id, JsonView(team.fields)["nodeId"].id()},
            .names = {team.name},
            .prefix = team.id + ":",
            .parameters = {{"teamId", team.id}}},
           kOfTeam, wanted, findings);
}

absl::Status SearchOwner(const Wanted& wanted, Api& api, Findings& findings) {
  ASSIGN_OR_RETURN(const Owner owner, api.GetOwner());
  findings.searches.push_back(List("repositories", Repositories(), {},
                                   [&wanted](Api& in_use, const Record& item, Findings& in) {
                                     AddRepository(wanted, RepositoryInfo::Of(in_use, item), in);
                                   }));
  if (!owner.organization) return absl::OkStatus();
  if (wanted.Has("Team") || WantsAny(wanted, kOfTeam)) {
    findings.searches.push_back(
        List("teams", Teams(), {},
             [&wanted](Api&, const Record& item, Findings& in) { AddTeam(wanted, item, in); }));
  }
  SearchIn({.prefix = JoinPair(api.owner_name(), "")}, kMembers, wanted, findings);
  SearchIn({}, kOrganizationRulesets, wanted, findings);
  SearchIn({.scope = {std::string(kOrganizationScope)}}, kOfOrganization, wanted, findings);
  return absl::OkStatus();
}

}  // namespace

std::vector<Search> Discover(const Wanted& wanted) {
  return {{.what = "resources",
           .where = "the owner",
           .run = [&wanted](sdk::Session& session, observe::Reader&, Findings& findings) {
             return SearchOwner(wanted, static_cast<Api&>(session), findings);
           }}};
}

}  // namespace frugal::github
