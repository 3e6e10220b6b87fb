#include "provider/backends/aws/rules/pattern.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace frugal::iam {
namespace {

constexpr int kLongestPrefix = 256;

enum class Relation : uint8_t { kCovers, kOverlaps };

bool HasWildcard(std::string_view text) {
  return text.find_first_of("*?") != std::string_view::npos;
}

// Walks both globs at once. To be covered, a wildcard of `glob` must be taken by one at least as
// wide; to overlap, it may also take characters of `pattern`.
bool Relate(std::string_view pattern, std::string_view glob, Relation relation) {
  const bool both_ways = relation == Relation::kOverlaps;
  // Whether the first i characters of the pattern can go with the first j of the glob.
  std::vector<char> row(glob.size() + 1);
  std::vector<char> next(glob.size() + 1);
  row[0] = 1;
  for (size_t i = 0;; ++i) {
    const bool more = i < pattern.size();
    const bool star = more && pattern[i] == '*';
    for (size_t j = 0; j <= glob.size(); ++j) {
      if (row[j] == 0) continue;
      const bool glob_more = j < glob.size();
      const bool glob_star = glob_more && glob[j] == '*';
      if (star || (both_ways && glob_star)) {
        next[j] = 1;
        if (glob_more) row[j + 1] = 1;
      } else if (more && glob_more && !glob_star &&
                 (pattern[i] == '?' || (both_ways && glob[j] == '?') ||
                  absl::ascii_tolower(pattern[i]) == absl::ascii_tolower(glob[j]))) {
        next[j + 1] = 1;
      }
    }
    if (!more) return row.back() != 0;
    row.swap(next);
    std::ranges::fill(next, 0);
  }
}

// What every match begins with, and a star.
std::string HullOf(std::string_view expression) {
  std::string least;
  std::string greatest;
  if (!RE2(expression, RE2::Quiet).PossibleMatchRange(&least, &greatest, kLongestPrefix))
    return "*";
  return absl::StrCat(absl::FindLongestCommonPrefix(least, greatest), "*");
}

}  // namespace

absl::StatusOr<Pattern> Pattern::Parse(std::string_view text) {
  Pattern pattern;
  pattern.text_ = text = absl::StripAsciiWhitespace(text);
  if (!absl::ConsumePrefix(&text, "regex:")) {
    // Taken literally, a regex or a mistyped placeholder would forbid nothing.
    if (!text.empty() &&
        Placeholders().Expand(text).find_first_of("^\\|[](){}") == std::string::npos) {
      return pattern;
    }
    return absl::InvalidArgumentError(
        absl::StrCat("\"", text,
                     "\" is not a wildcard pattern; put regex: before a regular expression, and "
                     "check any placeholder"));
  }
  if (absl::StrContains(text, "${")) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", text, "\" has a placeholder, which only a wildcard pattern takes"));
  }
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  options.set_dot_nl(true);
  pattern.regex_ = std::make_shared<const RE2>(text, options);
  if (!pattern.regex_->ok()) {
    return absl::InvalidArgumentError(absl::StrCat("\"", text, "\" is not valid RE2 (",
                                                   pattern.regex_->error(), "); correct it"));
  }
  pattern.regex_hull_ = HullOf(text);
  return pattern;
}

bool Pattern::Covers(std::string_view glob, const Placeholders& placeholders) const {
  if (regex_ == nullptr) return Relate(placeholders.Expand(text_), glob, Relation::kCovers);
  return !HasWildcard(glob) && RE2::FullMatch(glob, *regex_);
}

bool Pattern::Overlaps(std::string_view glob, const Placeholders& placeholders) const {
  if (regex_ == nullptr) return Relate(placeholders.Expand(text_), glob, Relation::kOverlaps);
  return HasWildcard(glob) ? Relate(regex_hull_, glob, Relation::kOverlaps)
                           : RE2::FullMatch(glob, *regex_);
}

}  // namespace frugal::iam
