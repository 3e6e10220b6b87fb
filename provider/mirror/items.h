// Where a Mirror's items come from.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "provider/estate/census.h"
#include "provider/lifecycle/safeguards.h"
#include "provider/mirror/spec.h"

namespace frugal::mirror {

// The matching items, in order and within the limit. `site` is null for inline items. Of a list
// that is too long, it gives just enough to show that.
absl::StatusOr<std::vector<observe::Record>> ReadItems(const MirrorSpec& spec, JsonView parameters,
                                                       const estate::Site* site);

// A Mirror that can list a whole account needs a rule that names its kind, as an Inventory does.
absl::Status Admit(const lifecycle::Safeguards& safeguards, JsonView metadata, JsonView parameters);

}  // namespace frugal::mirror
