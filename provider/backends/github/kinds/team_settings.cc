#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "apis/github/v1alpha1/team_settings.pb.h"
#include "provider/backends/github/client/graph_source.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/sources/items.h"

namespace frugal::github {
namespace {

// Scope: a team.
class DelegationSource : public GraphSource {
 public:
  DelegationSource() : GraphSource({.name = "team-settings", .batch = 100, .point_cost = 0}) {}

 private:
  Selection Select(const observe::PageRequest& /*request*/) const override {
    return {
        "... on Team { enabled: reviewRequestDelegationEnabled algorithm: "
        "reviewRequestDelegationAlgorithm "
        "memberCount: reviewRequestDelegationMemberCount notify: reviewRequestDelegationNotifyTeam "
        "}"};
  }
  observe::Page ToPage(JsonView team) const override {
    return {.items = {MakeItem("", "", team.object())}};
  }
};

class TeamSettings : public TypedResident<v1alpha1::TeamSettings> {
 public:
  using TypedResident::TypedResident;

  absl::StatusOr<sdk::Identity> Create() override {
    return absl::NotFoundError(NoSuchTeam(api_, spec_.team_id()));
  }

  absl::Status Update(const sdk::Changes& changes) override {
    const JsonView declared = JsonView(changes)[FIELD(review_request_delegation)].first();
    return Assign(declared.present(), declared.object());
  }
  absl::Status Delete() override { return Assign(/*enabled=*/false, {}); }

 private:
  using Delegation = v1alpha1::TeamSettings::Delegation;

  absl::Status ObserveInside(sdk::Observation& seen) override {
    ASSIGN_OR_RETURN(std::optional<observe::Record> record,
                     reader_.Find(The<DelegationSource>(), place_.scope, {}));
    const bool enabled = record && JsonView(record->fields)["enabled"].flag();
    if (!record || (resource_.deleting && !enabled)) return absl::OkStatus();
    SawSingleton(seen);
    record->fields.erase("enabled");
    seen.fields = {{"teamSlug", place_.team.slug}, {"teamUid", place_.team.node_id}};
    seen.fields[FIELD(review_request_delegation)] =
        enabled ? Block(std::move(record->fields)) : json::array();
    return absl::OkStatus();
  }

  // The mutation resets what it leaves out, so the rest is sent as it is now.
  absl::Status Assign(bool enabled, json::object values) {
    reader_.DistrustAll();
    ASSIGN_OR_RETURN(const auto current, reader_.Find(The<DelegationSource>(), place_.scope, {}));
    if (current) values.insert(current->fields.begin(), current->fields.end());
    json::object input = {{"id", place_.team.node_id}, {"enabled", enabled}};
    for (const auto& [field, name] :
         {std::pair(FIELD_OF(Delegation, algorithm), "algorithm"),
          std::pair(FIELD_OF(Delegation, member_count), "teamMemberCount"),
          std::pair(FIELD_OF(Delegation, notify), "notifyTeam")}) {
      if (JsonView(values)[field]) input[name] = values.at(field);
    }
    return api_
        .Mutate(
            "mutation($input: UpdateTeamReviewAssignmentInput!) { "
            "updateTeamReviewAssignment(input: $input) { clientMutationId } }",
            {{"input", std::move(input)}}, /*creates=*/false)
        .status();
  }
};

}  // namespace

Declaration TeamSettingsKind() {
  return {.kind = sdk::KindOf<TeamSettings>(), .discovered = Declaration::Discovered::kOnRequest};
}

}  // namespace frugal::github
