#include "provider/cli/plan/previews.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "provider/cli/common/remarks.h"
#include "provider/cli/plan/manifest_objects.h"
#include "provider/estate/policy.h"
#include "provider/estate/strays.h"

namespace frugal::cli {
namespace {

using Type = Finding::Type;

void AddGaps(const std::vector<estate::Gap>& gaps, Forecast& forecast) {
  Caveats caveats;
  caveats.Add(gaps);
  std::ranges::move(caveats.warnings.Lines(), std::back_inserter(forecast.errors));
}

void AddStrays(const Estate& current, Connection& connection, const estate::InventorySpec& spec,
               const Manifest* by, Forecast& forecast) {
  const JsonView metadata = by != nullptr ? by->view()["metadata"] : JsonView();
  ManifestObjects objects(current, connection);
  const Survey survey(connection, metadata);
  const estate::Strays strays = estate::FindStrays(
      survey.site(), spec, objects, *connection.safeguards(), metadata["namespace"].text());
  AddGaps(strays.gaps, forecast);
  Caveats caveats;
  caveats.AddBlindSpot(survey.site());
  for (std::string& line : caveats.warnings.Lines()) {
    if (!absl::c_linear_search(forecast.notes, line)) forecast.notes.push_back(std::move(line));
  }
  absl::flat_hash_set<std::string> deleted;
  for (const Change& change : forecast.changes) {
    if (change.action == Action::kDelete)
      deleted.insert(absl::StrCat(change.manifest->kind(), " ", change.id));
  }
  for (const estate::Stray& stray : strays.undeclared) {
    if (deleted.contains(stray.Handle())) continue;
    const bool removed = spec.removes && stray.removable();
    forecast.findings.push_back(
        {removed ? Type::kRemove : Type::kUndeclared,
         by,
         stray.kind(),
         stray.name(),
         {},
         removed ? absl::StrCat("after ", absl::FormatDuration(spec.remove_after),
                                ", once the Inventory is armed")
                 : stray.note});
  }
  for (const estate::Stray& stray : strays.elsewhere)
    forecast.findings.push_back({Type::kElsewhere, by, stray.kind(), stray.name(), {}, stray.note});
}

absl::Status AddDepartures(const Estate& current, Configs& configs, Connection& connection,
                           const Manifest& by, Forecast& forecast) {
  ASSIGN_OR_RETURN(const estate::Policy policy,
                   estate::Policy::Parse(by.object, connection.safeguards()));
  std::vector<estate::Policy> rivals;
  for (const Manifest* other : current.sweepers()) {
    if (other == &by || other->kind() != by.kind() || configs.For(*other) != &connection) continue;
    if (auto rival = estate::Policy::Parse(other->object, connection.safeguards()); rival.ok())
      rivals.push_back(*std::move(rival));
  }
  ManifestObjects objects(current, connection);
  const Survey survey(connection, by.view()["metadata"]);
  const estate::Review review = estate::ReviewPolicy(survey.site(), policy, rivals, objects);
  AddGaps(review.gaps, forecast);
  if (!review.unreadable.empty())
    forecast.notes.push_back(absl::StrCat(by.Title(), ": ", review.unreadable, "."));
  for (const estate::Departure& departure : review.departures) {
    const std::string kind(departure.found.candidate.kind);
    if (!departure.differences.empty())
      forecast.findings.push_back({policy.enforces ? Type::kEnforce : Type::kDiffers, &by, kind,
                                   departure.name(), departure.differences});
    for (const auto& [type, reasons] : {std::pair(Type::kDiffers, &departure.disputed),
                                        std::pair(Type::kExcepted, &departure.excepted)}) {
      for (const auto& [field, reason] : *reasons)
        forecast.findings.push_back(
            {type, &by, kind, departure.name(), {}, absl::StrCat(field, ": ", reason)});
    }
  }
  return absl::OkStatus();
}

absl::Status Preview(const Estate& current, Configs& configs, const Manifest& by,
                     Forecast& forecast) {
  Connection* const connection = configs.For(by);
  if (connection == nullptr) return absl::OkStatus();
  RETURN_IF_ERROR(
      connection->safeguards()->AdmitByName(by.view()["metadata"]["namespace"].text(), by.kind()));
  const sdk::Backend& backend = connection->backend();
  if (by.kind() != backend.inventory->resource.kind)
    return AddDepartures(current, configs, *connection, by, forecast);
  ASSIGN_OR_RETURN(const auto spec,
                   estate::InventorySpec::Parse(by.view()["spec"]["forProvider"], backend,
                                                *connection->safeguards()));
  AddStrays(current, *connection, spec, &by, forecast);
  return absl::OkStatus();
}

bool HasParent(const schema::Schema& schema) {
  return std::ranges::any_of(schema.parameters, [](const schema::Field& field) {
    return field.options->identity() && field.options->has_reference();
  });
}

}  // namespace

void PreviewSweepers(const Estate& current, Configs& configs, Forecast& forecast) {
  for (const Manifest* by : current.sweepers()) {
    const absl::Status status = Preview(current, configs, *by, forecast);
    if (!status.ok()) forecast.errors.push_back(absl::StrCat(by->Where(), ": ", status.message()));
  }
}

void ListUndeclared(const Estate& current, const Configs& configs,
                    const std::vector<std::string>& kinds, Forecast& forecast) {
  for (const auto& [title, connection] : configs.connections()) {
    if (connection == nullptr) continue;
    estate::InventorySpec spec{.wanted = {.by_default = kinds.empty(), .singly = true}};
    for (const sdk::Kind& kind : connection->backend().kinds) {
      const std::string& name = kind.schema.resource.kind;
      const bool used = std::ranges::any_of(current.found(), [&](const Resource* resource) {
        return &resource->kind == &kind ||
               (resource->manifest.group() != kind.schema.resource.group &&
                name == resource->connection().backend().definitions.like);
      });
      if (kinds.empty() ? kind.schema.options->grants_access() || (used && !HasParent(kind.schema))
                        : absl::c_linear_search(kinds, name))
        spec.wanted.kinds.push_back(name);
    }
    if (!spec.wanted.kinds.empty()) AddStrays(current, *connection, spec, nullptr, forecast);
  }
}

}  // namespace frugal::cli
