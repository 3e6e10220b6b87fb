// Where the search for everything that a credential can see begins.
#pragma once

#include <vector>

#include "provider/sdk/discovery.h"

namespace frugal::github {

std::vector<sdk::Search> Discover(const sdk::Wanted& wanted);

absl::StatusOr<std::string> BlindSpot(sdk::Session& session, observe::Reader& reader);

}  // namespace frugal::github
