#include "provider/cli/common/console.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace frugal::cli {
namespace {

constexpr absl::Duration kProgressInterval = absl::Seconds(2);

}  // namespace

void Console::Say(std::string_view line) {
  const absl::MutexLock lock(mu_);
  err_ << Printable(line) + "\n";
}

int Console::Fail(std::string_view message) {
  Say(absl::StrCat("error: ", message));
  return kExitError;
}

void Console::SetActivity(std::string activity) {
  const absl::MutexLock lock(mu_);
  activity_ = std::move(activity);
}

void Console::CountRequest() {
  const absl::MutexLock lock(mu_);
  ++requests_;
  const absl::Time now = clock_.Now();
  if (now < spoke_ + kProgressInterval) return;
  spoke_ = now;
  err_ << absl::StrCat(activity_, ": ", Count(requests_, "request"), " in ",
                       absl::ToInt64Seconds(now - began_), " s\n");
}

void Console::AwaitQuota(absl::Time until) {
  constexpr absl::Duration kGap = absl::Seconds(30);
  for (absl::Time now = clock_.Now(); now < until; now = clock_.Now()) {
    if (const absl::MutexLock lock(mu_);
        now >= spoke_of_quota_ + kGap && until > now + absl::Seconds(1)) {
      spoke_of_quota_ = now;
      err_ << "The API's quota is spent after " << Count(requests_, "request") << "; going on in "
           << absl::Ceil(until - now, absl::Seconds(1)) << ".\n"
           << std::flush;
    }
    clock_.SleepUntil(std::min(until, now + kGap), {});
  }
}

std::string Count(size_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Printable(std::string_view text) {
  std::string printable(text);
  std::ranges::replace_if(printable, absl::ascii_iscntrl, '?');
  return printable;
}

}  // namespace frugal::cli
