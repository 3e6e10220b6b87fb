// Where provider-upjet-aws spells something otherwise than we do. Pure.
#pragma once

#include "absl/status/status.h"
#include "provider/base/json.h"

namespace frugal::cli {

// Rewrites the spec of one of its ProviderConfigs. Fails if the result could lead to another
// server.
absl::Status ConvertAwsConfig(json::object& spec);

// Rewrites a `forProvider` or an `initProvider`.
void ConvertAwsParameters(json::object& parameters);

}  // namespace frugal::cli
