#include "provider/cli/plan/mirrors.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "provider/base/status.h"
#include "provider/cli/common/connection.h"
#include "provider/mirror/items.h"
#include "provider/mirror/plan.h"

namespace frugal::cli {
namespace {

absl::Status Preview(const Manifest& by, Configs& configs, Forecast& forecast) {
  const JsonView metadata = by.view()["metadata"];
  const JsonView parameters = by.view()["spec"]["forProvider"];
  ASSIGN_OR_RETURN(const mirror::MirrorSpec spec, mirror::MirrorSpec::Parse(parameters, metadata));
  std::optional<Survey> survey;
  if (!spec.inline_items) {
    Connection* const connection = configs.For(by);
    if (connection == nullptr) return absl::OkStatus();
    RETURN_IF_ERROR(mirror::Admit(*connection->safeguards(), metadata, parameters));
    survey.emplace(*connection, metadata);
  }
  ASSIGN_OR_RETURN(const std::vector<observe::Record> items,
                   mirror::ReadItems(spec, parameters, survey ? &survey->site() : nullptr));
  std::deque<kube::Resource> kinds;
  std::vector<mirror::Target> targets;
  for (const mirror::MirrorSpec::Part& part : spec.parts) {
    const auto known = std::ranges::find(kinds, part.child.kind(), &kube::Resource::kind);
    targets.push_back({known != kinds.end() ? &*known
                                            : &kinds.emplace_back(kube::Resource{
                                                  .kind = std::string(part.child.kind())})});
  }
  json::object memo;
  ASSIGN_OR_RETURN(const mirror::Plan plan,
                   mirror::MakePlan({spec, targets, {}, {}, absl::UnixEpoch(), /*in_rounds=*/false},
                                    items, memo));
  for (const mirror::ChildWrite& step : plan.steps) {
    Finding child{Finding::Type::kChild, &by, step.child.first->kind, step.child.second};
    for (const std::string_view part : {"spec", "data"}) {
      // Of any other kind, `data` may be secret.
      const JsonView value = JsonView(step.wanted.manifest)[part];
      if (value && (part == "spec" || child.kind == "ConfigMap"))
        child.fields.push_back({std::string(part), nullptr, value.Copy()});
    }
    forecast.findings.push_back(std::move(child));
  }
  for (const auto& [item, why] : plan.errors)
    forecast.notes.push_back(absl::StrCat(by.Title(), " skips ", item, ": ", why, "."));
  return absl::OkStatus();
}

}  // namespace

void PreviewMirrors(const Estate& current, Configs& configs, Forecast& forecast) {
  for (const Manifest* by : current.mirrors()) {
    const absl::Status status = Preview(*by, configs, forecast);
    if (!status.ok()) forecast.errors.push_back(absl::StrCat(by->Where(), ": ", status.message()));
  }
}

}  // namespace frugal::cli
