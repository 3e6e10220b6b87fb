// The API group for the items of any REST or gRPC API.
#pragma once

#include "provider/sdk/backend.h"

namespace frugal::collection {

sdk::Backend MakeBackend();

}  // namespace frugal::collection
