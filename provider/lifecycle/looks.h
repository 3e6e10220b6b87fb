// For drivers: hands a Pass's looks and writes to the kind's own code.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/lifecycle/requests.h"
#include "provider/sdk/inspection.h"

namespace frugal::lifecycle {

class Looks {
 public:
  absl::StatusOr<Sighting> See(const sdk::Inspection::Means& means, const Look& look);
  sdk::Written Perform(const Write& write);

 private:
  std::vector<std::unique_ptr<sdk::Inspection>> inspections_;
};

}  // namespace frugal::lifecycle
