#include "provider/backends/github/client/names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace frugal::github {

std::pair<std::string, std::string> SplitPair(std::string_view text) {
  return absl::StrSplit(text, absl::MaxSplits(':', 1));
}

std::string JoinPair(std::string_view first, std::string_view second) {
  return absl::StrCat(first, ":", second);
}

std::string_view Either(std::string_view first, std::string_view second) {
  return first.empty() ? second : first;
}

bool IsNumeric(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

std::string SlugOf(std::string_view name) {
  std::string slug;
  for (const char c : name) {
    if (absl::ascii_isalnum(c) || c == '_' || !absl::ascii_isascii(c)) {
      slug += absl::ascii_tolower(c);
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

}  // namespace frugal::github
