// GitHub's names, and the IDs and external names made from them. Pure.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace frugal::github {

// Splits "a:b" at its first colon. The second part is empty if there is none.
std::pair<std::string, std::string> SplitPair(std::string_view text);
std::string JoinPair(std::string_view first, std::string_view second);

// The first that is not empty.
std::string_view Either(std::string_view first, std::string_view second);

bool IsNumeric(std::string_view text);

// The slug that GitHub gives a team of this name. Exact only for ASCII names.
std::string SlugOf(std::string_view name);

}  // namespace frugal::github
