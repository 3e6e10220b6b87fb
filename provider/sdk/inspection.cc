#include "provider/sdk/inspection.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace frugal::sdk {

Inspection::Inspection(const Means& means, Query query, Notes notes)
    : kind_(means.kind),
      notes_(std::move(notes)),
      resource_{std::move(query),  means.session,   means.reader, means.kind.schema,
                means.metadata,    notes_.memo,     notes_.pins,  notes_.shown_once,
                means.read_secret, means.secret_uid} {}

absl::StatusOr<Observation> Inspection::Observe() {
  return Catching([&]() -> absl::StatusOr<Observation> {
    resource_.reader.SetManaging(resource_.manages && !resource_.deleting);
    ASSIGN_OR_RETURN(external_, kind_.open(resource_));
    return external_->Observe();
  });
}

absl::StatusOr<Drift> Inspection::Compare(Observation& seen, const json::object& declared) {
  ASSIGN_OR_RETURN(schema::Comparison comparison,
                   Catching([&] { return external_->Compare(kind_.schema, declared, seen); }));
  Drift drift{.differences = seen.hidden_differences};
  for (schema::Difference& difference : comparison.differences) {
    if (const auto reason = seen.accepted.find(difference.field()); reason != seen.accepted.end()) {
      drift.remarks.push_back(absl::StrCat(difference.path, " differs: ", reason->second));
    } else {
      drift.differences.push_back(std::move(difference));
    }
  }
  if (!comparison.unknown.empty() && seen.unready.empty() && seen.frozen.empty()) {
    drift.remarks.push_back(
        absl::StrCat(absl::StrJoin(comparison.unknown, ", "),
                     " cannot be read, so drift there is not repaired; the credential may lack a "
                     "permission, or the plan or the server that feature"));
  }
  return drift;
}

absl::StatusOr<std::optional<absl::Time>> Inspection::CreatedAt() {
  return Catching([&] { return external_->CreatedAt(); });
}

Written Inspection::Create() {
  absl::StatusOr<Identity> made = Catching([&] { return external_->Create(); });
  if (!made.ok()) return {.status = made.status(), .notes = notes_};
  // A link is found again by its endpoints, and anything else only by what the reply says.
  if (!kind_.schema.link && (made->id.empty() || made->external_name.empty())) {
    return {.status = absl::DataLossError("the API accepted the create, but its reply has no ID"),
            .notes = notes_};
  }
  return {.identity = *std::move(made), .notes = notes_};
}

Written Inspection::Update(const Changes& changes) {
  absl::Status status = Catching([&] { return external_->Update(changes); });
  return {.status = std::move(status), .identity = external_->Successor(), .notes = notes_};
}

Written Inspection::Delete() {
  absl::Status status = Catching([&] { return external_->Delete(); });
  return {.status = std::move(status), .notes = notes_};
}

}  // namespace frugal::sdk
