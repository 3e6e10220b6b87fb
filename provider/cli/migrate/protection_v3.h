// Turns a BranchProtectionv3 into a BranchProtection. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "provider/base/json.h"

namespace frugal::cli {

// Rewrites `forProvider` or `initProvider`. `owner` is the organisation, if it is known. Adds to
// `lost` the path of each field that has no counterpart.
json::object FromProtectionV3(JsonView old, std::string_view owner, std::vector<std::string>& lost);

}  // namespace frugal::cli
