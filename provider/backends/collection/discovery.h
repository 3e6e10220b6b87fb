// Finds the items of a config's collections.
#pragma once

#include <vector>

#include "provider/sdk/discovery.h"

namespace frugal::collection {

std::vector<sdk::Search> Discover(const sdk::Wanted& wanted);

}  // namespace frugal::collection
