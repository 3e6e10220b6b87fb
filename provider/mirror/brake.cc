#include "provider/mirror/brake.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/base/clock.h"

namespace frugal::mirror {
namespace {

constexpr std::string_view kHold = "hold";
// Also there: how many children there were before the removals of the last hour, and since when.
constexpr std::string_view kPeak = "peak";
constexpr absl::Duration kPeakLasts = absl::Hours(1);

// A list of at most this many can well become empty.
constexpr int kFew = 5;

}  // namespace

std::optional<Hold> Brake::Check(const Removal& removal, JsonView mirror, json::object& memo,
                                 absl::Time now) const {
  // Children made since the hold began do not dilute it: a wrong list can be a long one.
  const JsonView held = JsonView(memo)[kHold];
  const int64_t children =
      std::min(removal.children, held["of"].integer().value_or(removal.children));
  const bool all = removal.doomed >= children && children > kFew && !allow_all;
  if (now >= ParseTimestamp(JsonView(memo)[kPeak]["since"].text()) + kPeakLasts) memo.erase(kPeak);
  // A list that halves again and again is judged against what it was.
  const int64_t peak = std::max(children, JsonView(memo)[kPeak]["of"].integer().value_or(0));
  // One item that goes is everyday life, even if it is the last.
  const bool most = removal.doomed > 1 && 2 * (children - removal.doomed) < peak;
  if (removal.declared ? !all : !most) {
    memo.erase(kHold);
    if (removal.doomed > 0 && !removal.declared && children > kFew) {
      memo.emplace(kPeak, json::object{{"since", FormatTimestamp(now)}, {"of", peak}});
    }
    return std::nullopt;
  }
  const std::string since(JsonView(memo)[kHold] ? JsonView(memo)[kHold]["since"].text()
                                                : FormatTimestamp(now));
  memo[kHold] = json::object{{"since", since}, {"of", children}};
  const absl::Time until = all ? absl::InfiniteFuture() : ParseTimestamp(since) + hold_for;
  if (now >= until || mirror["annotations"][kApproveAnnotation].text() == removal.token) {
    memo.erase(kPeak);
    return std::nullopt;
  }
  return Hold{
      .message = absl::StrFormat(
          "holding the removal of %d of %d %s until %s; if the list is right, approve it "
          "with: kubectl annotate --overwrite -n %s mirrors.collection.frugal.crossplane.io %s "
          "%s=%s",
          removal.doomed, removal.children, removal.noun,
          all ? "it is approved" : FormatTimestamp(until), mirror["namespace"].text(),
          mirror["name"].text(), kApproveAnnotation, removal.token),
      .until = until};
}

}  // namespace frugal::mirror
