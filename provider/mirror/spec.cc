#include "provider/mirror/spec.h"

#include "provider/base/status.h"
#include "provider/kube/draft.h"

namespace frugal::mirror {

absl::StatusOr<MirrorSpec> MirrorSpec::Parse(JsonView parameters, JsonView metadata) {
  const json::object mirror = {
      {"apiVersion", "collection.frugal.crossplane.io/v1alpha1"},
      {"kind", "Mirror"},
      {"metadata", {{"name", metadata["name"].text()}, {"uid", metadata["uid"].text()}}}};
  MirrorSpec spec{.metadata = metadata,
                  .owner = kube::ControllerReference(mirror),
                  .inline_items = parameters["items"].is_array(),
                  .replace = parameters["onImmutableChange"].text() == "Replace",
                  .brake = {.allow_all = parameters["prune"]["allowAll"].flag()},
                  .max_children = parameters["maxChildren"].integer().value_or(5000)};
  json::array templates = parameters["templates"].array();
  if (parameters["template"]) templates.push_back(parameters["template"].Copy());
  if (templates.empty()) return absl::InvalidArgumentError("templates is empty; give at least one");
  for (const JsonView each : templates) {
    Part& part = spec.parts.emplace_back();
    ASSIGN_OR_RETURN(part.child, Template::Parse(each.object(), metadata["namespace"].text()));
    ASSIGN_OR_RETURN(part.when, Tests::Parse(each["when"]));
  }
  const JsonView hold = parameters["prune"]["holdFor"];
  if (hold && !absl::ParseDuration(hold.text(), &spec.brake.hold_for)) {
    return absl::InvalidArgumentError("prune.holdFor must be a duration such as 5m");
  }
  ASSIGN_OR_RETURN(spec.match, Tests::Parse(parameters["match"]));
  return spec;
}

}  // namespace frugal::mirror
