#include "provider/mirror/spec.h"

#include "absl/strings/str_format.h"
#include "provider/base/json_values.h"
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
  ASSIGN_OR_RETURN(spec.child,
                   Template::Parse(parameters["template"].object(), metadata["namespace"].text()));
  const JsonView hold = parameters["prune"]["holdFor"];
  if (hold && !absl::ParseDuration(hold.text(), &spec.brake.hold_for)) {
    return absl::InvalidArgumentError("prune.holdFor must be a duration such as 5m");
  }
  for (const JsonView match : parameters["match"].array()) {
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(1 << 20);
    auto regex = std::make_unique<RE2>(match["regex"].text(), options);
    if (!regex->ok()) {
      return absl::InvalidArgumentError(
          absl::StrFormat("the regex for %s is not valid RE2 (%s); correct it",
                          match["field"].text(), regex->error()));
    }
    spec.matches.push_back({std::string(match["field"].text()), std::move(regex)});
  }
  return spec;
}

absl::StatusOr<bool> MirrorSpec::Matches(JsonView item) const {
  absl::Status lacking;
  for (const Match& match : matches) {
    const JsonView value = item.At(match.field);
    if (!value.present()) {
      lacking.Update(absl::InvalidArgumentError(
          absl::StrFormat("it has no field %s, which match tests", match.field)));
    } else if (!RE2::FullMatch(AsText(value), *match.regex)) {
      return false;
    }
  }
  RETURN_IF_ERROR(lacking);
  return true;
}

}  // namespace frugal::mirror
