#include "provider/cli/manifests/suggest.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace frugal::cli {
namespace {

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i <= b.size(); ++i) {
      const bool same = absl::ascii_tolower(letter) == absl::ascii_tolower(b[i - 1]);
      diagonal =
          std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (same ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string DidYouMean(std::string_view typed, const std::vector<std::string_view>& known) {
  typed = typed.substr(0, 100);
  size_t least = std::max<size_t>(2, typed.size() / 3) + 1;
  std::string_view closest;
  for (const std::string_view candidate : known) {
    if (const size_t distance = EditDistance(typed, candidate); distance < least) {
      least = distance;
      closest = candidate;
    }
  }
  return closest.empty() ? "" : absl::StrCat("; did you mean ", closest, "?");
}

}  // namespace frugal::cli
