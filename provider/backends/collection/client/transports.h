// The two ways to reach an API. Neither sends anything until it is asked to.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "provider/sdk/session.h"

namespace frugal::collection {

// Both return an Api.
absl::StatusOr<std::shared_ptr<sdk::Session>> ConnectHttp(const sdk::SessionConfig& config);
absl::StatusOr<std::shared_ptr<sdk::Session>> ConnectGrpc(const sdk::SessionConfig& config);

}  // namespace frugal::collection
