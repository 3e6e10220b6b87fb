// The names in a planned write that lead nowhere, and the people whom it would invite.
#pragma once

#include "absl/status/statusor.h"
#include "provider/sdk/backend.h"

namespace frugal::github {

absl::StatusOr<sdk::Foresight> Foresee(const sdk::PlannedWrite& write, sdk::Session& session,
                                       observe::Reader& reader);

}  // namespace frugal::github
