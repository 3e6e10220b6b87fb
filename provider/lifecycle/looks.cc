#include "provider/lifecycle/looks.h"

namespace frugal::lifecycle {

absl::StatusOr<Sighting> Looks::See(const sdk::Inspection::Means& means, const Look& look) {
  Sighting sighting{.look = inspections_.size()};
  sdk::Inspection& inspection =
      *inspections_.emplace_back(std::make_unique<sdk::Inspection>(means, look.query, look.notes));
  ASSIGN_OR_RETURN(sighting.seen, inspection.Observe());
  sighting.notes = inspection.notes();
  if (sighting.exists() && look.compare_with != nullptr) {
    ASSIGN_OR_RETURN(sighting.drift, inspection.Compare(sighting.seen, *look.compare_with));
  }
  if (sighting.exists() && look.wants_created_at) {
    ASSIGN_OR_RETURN(sighting.created_at, inspection.CreatedAt());
  }
  return sighting;
}

sdk::Written Looks::Perform(const Write& write) {
  sdk::Inspection& inspection = *inspections_.at(write.look);
  if (write.operation == Operation::kCreate) return inspection.Create();
  return write.operation == Operation::kUpdate ? inspection.Update(write.changes)
                                               : inspection.Delete();
}

}  // namespace frugal::lifecycle
