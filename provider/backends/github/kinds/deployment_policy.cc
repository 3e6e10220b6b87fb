#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "apis/github/v1alpha1/environment_deployment_policy.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/plain.h"
#include "provider/backends/github/sources/items.h"

namespace frugal::github {
namespace {

using Spec = v1alpha1::EnvironmentDeploymentPolicy::Parameters;

// A branch and a tag can have the same pattern.
std::optional<observe::Item> PolicyItem(const schema::Schema& /*schema*/, JsonView entry) {
  const bool tag = entry["type"].text() == "tag";
  const std::string_view pattern = entry["name"].text();
  return MakeItem(entry["id"].id(), JoinPair(tag ? "tag" : "branch", pattern),
                  {{FIELD(branch_pattern), tag ? "" : pattern},
                   {FIELD(tag_pattern), tag ? pattern : ""},
                   {"label", pattern}});
}

class DeploymentPolicy : public PlainResource {
 public:
  using PlainResource::PlainResource;

  // Only a change of type needs a new policy.
  absl::Status Update(const sdk::Changes& changes) override {
    const bool was_tag = !JsonView(observed_)[FIELD(tag_pattern)].text().empty();
    if (was_tag != is_tag()) return PlainResource::Update(changes);
    return api_.Write("PUT", Path(), json::object{{"name", pattern()}});
  }

 private:
  absl::Status ObserveInside(sdk::Observation& seen) override {
    RETURN_IF_ERROR(PlainResource::ObserveInside(seen));
    if (!seen.identity && pattern().empty())
      seen.obstacle = "set spec.forProvider.branchPattern or tagPattern";
    return absl::OkStatus();
  }

  bool is_tag() const { return !Named(FIELD(tag_pattern)).empty(); }
  std::string type() const { return is_tag() ? "tag" : "branch"; }
  std::string pattern() const {
    return Named(is_tag() ? FIELD(tag_pattern) : FIELD(branch_pattern));
  }
  std::string Key() const override { return pattern().empty() ? "" : JoinPair(type(), pattern()); }
  json::object Body(const json::object& /*values*/) const override {
    return {{"name", pattern()}, {"type", type()}};
  }
};

}  // namespace

Declaration DeploymentPolicyKind() {
  // GitHub has no listing for an environment that takes no custom policies.
  return Plain<v1alpha1::EnvironmentDeploymentPolicy, DeploymentPolicy>(
      {.to_item = PolicyItem, .may_be_absent = true});
}

}  // namespace frugal::github
