// From an OpenAPI document to typed kinds: their CRDs, RBAC and ProviderConfig. Pure.
#pragma once

#include "absl/status/statusor.h"
#include "provider/sdk/backend.h"

namespace frugal::collection::openapi {

absl::StatusOr<sdk::Generation> Generate(const sdk::Generation::Request& request);

}  // namespace frugal::collection::openapi
