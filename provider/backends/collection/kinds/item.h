// The Item kind.
#pragma once

#include "provider/sdk/kind.h"

namespace frugal::collection {

sdk::Kind ItemKind();

}  // namespace frugal::collection
