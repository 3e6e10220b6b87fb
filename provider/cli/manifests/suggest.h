// Near misses. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace frugal::cli {

// "; did you mean X?" for the closest of `known`, or nothing if none is close.
std::string DidYouMean(std::string_view typed, const std::vector<std::string_view>& known);

}  // namespace frugal::cli
