#include "provider/backends/github/sources/protections.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "provider/backends/github/client/graph_source.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/sources/connection_source.h"
#include "provider/backends/github/sources/items.h"

namespace frugal::github {
namespace {

constexpr std::string_view kRule =
    "id databaseId pattern isAdminEnforced requiresCommitSignatures requiresLinearHistory "
    "requiresConversationResolution allowsDeletions allowsForcePushes lockBranch "
    "requiresStatusChecks requiresStrictStatusChecks requiredStatusCheckContexts "
    "requiresApprovingReviews requiredApprovingReviewCount dismissesStaleReviews "
    "requiresCodeOwnerReviews requireLastPushApproval restrictsReviewDismissals restrictsPushes "
    "blocksCreations";

class RuleSource : public ConnectionSource {
 public:
  RuleSource()
      : ConnectionSource("branch-protections", /*batch=*/100,
                         {.field = "branchProtectionRules", .entry = kRule}) {}

 private:
  observe::Item ToItem(JsonView rule) const override {
    return MakeExactItem(rule["databaseId"].id(), rule["pattern"].text(), rule.object());
  }
};

std::string ActorName(JsonView actor) {
  if (actor["login"]) return absl::StrCat("/", actor["login"].text());
  return std::string(actor[actor["combinedSlug"] ? "combinedSlug" : "id"].text());
}

// GitHub allows 100 actors in a list, so one page holds them.
class ActorSource : public GraphSource {
 public:
  ActorSource(std::string_view name, std::initializer_list<std::string_view> connections)
      : GraphSource({.name = name, .batch = 100, .point_cost = 0}) {
    for (const std::string_view connection : connections) {
      absl::StrAppend(&selection_, "... on BranchProtectionRule { ", connection,
                      "(first: 100) { pageInfo { hasNextPage } nodes { actor { ... on App { id } "
                      "... on Team { id combinedSlug } ... on User { id login } } } } } ");
    }
  }

 private:
  Selection Select(const observe::PageRequest& /*request*/) const override { return {selection_}; }
  bool Optional() const override { return true; }

  observe::Page ToPage(JsonView rule) const override {
    json::object lists;
    for (const auto& [name, value] : rule.object()) {
      const JsonView connection(value);
      const json::array& nodes = connection["nodes"].array();
      const bool whole = connection && !connection["pageInfo"]["hasNextPage"].flag() &&
                         std::ranges::all_of(nodes, [](JsonView node) { return !!node["actor"]; });
      if (!whole) continue;
      json::array actors;
      for (const JsonView node : nodes) {
        actors.push_back(
            json::object{{"id", node["actor"]["id"].text()}, {"name", ActorName(node["actor"])}});
      }
      std::ranges::sort(actors, {}, [](JsonView actor) { return actor["name"].text(); });
      lists[name] = std::move(actors);
    }
    return {.items = {MakeItem("", "", lists)}};
  }

  std::string selection_;
};

struct BypasserSource : ActorSource {
  BypasserSource()
      : ActorSource("protection-bypassers", {"forcePushBypassers: bypassForcePushAllowances",
                                             "pullRequestBypassers: bypassPullRequestAllowances"}) {
  }
};

struct RestrictionSource : ActorSource {
  RestrictionSource()
      : ActorSource("protection-restrictions",
                    {"pushAllowances", "dismissalRestrictions: reviewDismissalAllowances"}) {}
};

}  // namespace

const observe::Source& ProtectionRules() { return The<RuleSource>(); }
const observe::Source& ProtectionBypassers() { return The<BypasserSource>(); }
const observe::Source& ProtectionRestrictions() { return The<RestrictionSource>(); }

}  // namespace frugal::github
