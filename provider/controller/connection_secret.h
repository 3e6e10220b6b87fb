// The Secret that `spec.writeConnectionSecretToRef` names.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "provider/base/json.h"
#include "provider/controller/services.h"
#include "provider/sdk/kind.h"

namespace frugal::controller {

// Does nothing unless `owner` names a Secret, and writes only if something differs. Returns the
// keys that did. Removes the keys that it once published and that are no longer among `details`.
// Refuses a Secret that is not the owner's.
absl::StatusOr<std::vector<std::string>> PublishConnectionDetails(
    Services& services, Topics::Interests& interests, JsonView owner,
    const sdk::ConnectionDetails& details, bool may_write);

}  // namespace frugal::controller
