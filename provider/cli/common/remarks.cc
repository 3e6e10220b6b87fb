#include "provider/cli/common/remarks.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace frugal::cli {

std::vector<std::string> Remarks::Lines() const {
  constexpr size_t kMostNamed = 5;
  std::vector<std::string> lines;
  for (const auto& [what, places] : places_) {
    const size_t named = std::min(places.size(), kMostNamed);
    lines.push_back(absl::StrCat(
        what, " (", absl::StrJoin(places.begin(), places.begin() + named, ", "),
        named < places.size() ? absl::StrCat(" and ", places.size() - named, " more") : "", ")"));
  }
  return lines;
}

// An error's text names its own place, so only the first of a sort is quoted.
void Caveats::Add(const std::vector<estate::Gap>& gaps) {
  std::map<std::pair<std::string_view, absl::StatusCode>, std::string_view> first_errors;
  for (const estate::Gap& gap : gaps) {
    const std::string_view first =
        first_errors.try_emplace({gap.what, gap.error.code()}, gap.error.message()).first->second;
    (gap.harmless() ? notes : warnings).Add(absl::StrCat(gap.what, ": ", first), gap.where);
  }
}

void Caveats::AddBlindSpot(const estate::Site& site) {
  if (site.backend.blind_spot == nullptr) return;
  // A read that fails here has failed for discovery too, which says so.
  std::string why = site.backend.blind_spot(site.session, site.reader).value_or("");
  if (!why.empty()) warnings.Add(std::move(why), "the whole account");
}

void Caveats::Print(Console& console) const {
  for (const std::string& line : notes.Lines()) console.Say("note: " + line);
  for (const std::string& line : warnings.Lines()) console.Say("warning: " + line);
}

}  // namespace frugal::cli
