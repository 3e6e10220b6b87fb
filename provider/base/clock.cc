#include "provider/base/clock.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"

namespace frugal {
namespace {

thread_local std::minstd_rand jitter_source(std::random_device{}());

class RealClock : public Clock {
 public:
  absl::Time Now() const override { return absl::Now(); }

  bool SleepUntil(absl::Time when, const std::stop_token& stop) override {
    absl::Notification stopped;
    const std::stop_callback wake(stop, [&stopped] { stopped.Notify(); });
    return !stopped.WaitForNotificationWithDeadline(when);
  }
};

}  // namespace

Clock& SystemClock() {
  static auto* const clock = new RealClock;
  return *clock;
}

std::string FormatTimestamp(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

absl::Time ParseTimestamp(std::string_view text) {
  if (text.empty()) return absl::InfinitePast();
  absl::Time time;
  // Abseil also reads "infinite-future", which is not RFC 3339.
  if (!absl::ParseTime(absl::RFC3339_full, text, &time, nullptr) ||
      time == absl::InfiniteFuture()) {
    return absl::InfinitePast();
  }
  return time;
}

absl::Duration Jitter(absl::Duration interval) {
  return interval * std::uniform_real_distribution(kLeastJitter, 1.0)(jitter_source);
}

void SeedJitter(uint32_t seed) { jitter_source.seed(seed); }

absl::Duration Backoff(int failures, absl::Duration first, absl::Duration limit) {
  return Jitter(std::min(limit, first * std::exp2(std::clamp(failures - 1, 0, 62))));
}

}  // namespace frugal
