#include "provider/backends/github/sources/rulesets.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/graph_source.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/connection_source.h"
#include "provider/backends/github/sources/items.h"

namespace frugal::github {
namespace {

observe::Item ListedRuleset(JsonView ruleset) {
  return MakeExactItem(
      ruleset["id"].id(), ruleset["name"].text(),
      {{"node_id", ruleset["node_id"].text()}, {"created_at", ruleset["created_at"].text()}});
}

class RepositoryListSource : public ConnectionSource {
 public:
  RepositoryListSource()
      : ConnectionSource("repository-rulesets", /*batch=*/100,
                         {.field = "rulesets",
                          .filter = "includeParents: false",
                          .entry = "id: databaseId node_id: id name created_at: createdAt"}) {}

 private:
  observe::Item ToItem(JsonView ruleset) const override { return ListedRuleset(ruleset); }
};

class OrganizationListSource : public RestSource {
 public:
  OrganizationListSource() : RestSource({.name = "organization-rulesets", .point_cost = 0}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& /*scope*/) const override {
    return RulesetsPath(api, "");
  }

  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    if (entry["source_type"].text() == "Enterprise") return std::nullopt;
    return ListedRuleset(entry);
  }
};

// The aliases are REST's names.
constexpr std::string_view kContents = R"(... on RepositoryRuleset {
  target enforcement conditions { ref_name: refName { include exclude } }
  bypassActors(first: 100) { pageInfo { hasNextPage } nodes {
    bypassMode organizationAdmin deployKey repositoryRoleDatabaseId
    actor { __typename ... on App { databaseId } ... on Team { databaseId } } } }
  rules(first: 100) { nodes { type parameters {
    ... on UpdateParameters { update_allows_fetch_and_merge: updateAllowsFetchAndMerge }
    ... on PullRequestParameters {
      required_approving_review_count: requiredApprovingReviewCount
      dismiss_stale_reviews_on_push: dismissStaleReviewsOnPush
      require_code_owner_review: requireCodeOwnerReview
      require_last_push_approval: requireLastPushApproval
      required_review_thread_resolution: requiredReviewThreadResolution }
    ... on RequiredStatusChecksParameters {
      required_status_checks: requiredStatusChecks { context integration_id: integrationId }
      strict_required_status_checks_policy: strictRequiredStatusChecksPolicy
      do_not_enforce_on_create: doNotEnforceOnCreate }
    ... on RequiredDeploymentsParameters {
      required_deployment_environments: requiredDeploymentEnvironments }
    ... on CodeScanningParameters { code_scanning_tools: codeScanningTools {
      tool alerts_threshold: alertsThreshold security_alerts_threshold: securityAlertsThreshold } }
    ... on MergeQueueParameters {
      merge_method: mergeMethod grouping_strategy: groupingStrategy
      check_response_timeout_minutes: checkResponseTimeoutMinutes
      max_entries_to_build: maxEntriesToBuild max_entries_to_merge: maxEntriesToMerge
      min_entries_to_merge: minEntriesToMerge
      min_entries_to_merge_wait_minutes: minEntriesToMergeWaitMinutes }
    ... on BranchNamePatternParameters { name negate operator pattern }
    ... on TagNamePatternParameters { name negate operator pattern }
    ... on CommitMessagePatternParameters { name negate operator pattern }
    ... on CommitAuthorEmailPatternParameters { name negate operator pattern }
    ... on CommitterEmailPatternParameters { name negate operator pattern } } } } })";

json::string Lower(JsonView value) { return json::string(absl::AsciiStrToLower(value.text())); }

// Empty for a private app, and for the types of actor that older servers do not have.
std::optional<json::object> RestActor(JsonView node) {
  const auto actor = [&](std::string_view type, JsonView id) {
    return json::object{
        {"actor_id", id.Copy()}, {"actor_type", type}, {"bypass_mode", Lower(node["bypassMode"])}};
  };
  if (node["organizationAdmin"].flag()) return actor("OrganizationAdmin", {});
  if (node["deployKey"].flag()) return actor("DeployKey", {});
  if (const JsonView role = node["repositoryRoleDatabaseId"]) return actor("RepositoryRole", role);
  const JsonView id = node["actor"]["databaseId"];
  if (!id) return std::nullopt;
  return actor(node["actor"]["__typename"].text() == "App" ? "Integration" : "Team", id);
}

class ContentSource : public GraphSource {
 public:
  ContentSource() : GraphSource({.name = "ruleset-contents", .batch = 50, .point_cost = 0}) {}

 private:
  Selection Select(const observe::PageRequest& /*request*/) const override { return {kContents}; }
  bool Optional() const override { return true; }

  observe::Page ToPage(JsonView ruleset) const override {
    json::object fields;
    for (const std::string_view name : {"target", "enforcement"}) {
      if (ruleset[name]) fields[name] = Lower(ruleset[name]);
    }
    if (ruleset["conditions"]) fields["conditions"] = ruleset["conditions"].Copy();
    if (ruleset["rules"]) {
      json::array& rules = fields["rules"].emplace_array();
      for (const JsonView rule : ruleset["rules"]["nodes"].array()) {
        rules.push_back(
            json::object{{"type", Lower(rule["type"])}, {"parameters", rule["parameters"].Copy()}});
      }
    }
    if (const JsonView connection = ruleset["bypassActors"]) {
      json::array actors;
      for (const JsonView node : connection["nodes"].array()) {
        if (auto actor = RestActor(node)) actors.push_back(*std::move(actor));
      }
      const bool whole = actors.size() == connection["nodes"].array().size() &&
                         !connection["pageInfo"]["hasNextPage"].flag();
      fields[whole ? "bypass_actors" : "hidden_actors"] = std::move(actors);
    }
    return {.items = {MakeItem("", "", fields)}};
  }
};

class ByPathSource : public RestSingleton {
 public:
  ByPathSource() : RestSingleton("ruleset") {}

 private:
  absl::StatusOr<std::string> Path(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.hint;
  }

  json::object ToFields(JsonView body) const override {
    json::object fields = {{"conditions", body["conditions"].object()}};
    for (const std::string_view name : {"target", "enforcement", "rules", "bypass_actors"}) {
      if (body[name]) fields[name] = body[name].Copy();
    }
    return fields;
  }
};

}  // namespace

const observe::Source& RepositoryRulesets() { return The<RepositoryListSource>(); }
const observe::Source& OrganizationRulesets() { return The<OrganizationListSource>(); }
const observe::Source& RulesetContents() { return The<ContentSource>(); }
const observe::Source& RulesetByPath() { return The<ByPathSource>(); }

std::string RulesetsPath(const Api& api, std::string_view repository_id) {
  if (repository_id.empty()) {
    return api.organization_path() + "/rulesets";
  }
  return absl::StrCat("/repositories/", repository_id, "/rulesets");
}

}  // namespace frugal::github
