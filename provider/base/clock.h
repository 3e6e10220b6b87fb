// Time, behind an interface so that tests can move it.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "absl/time/time.h"

namespace frugal {

// Thread-safe.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual absl::Time Now() const = 0;
  // Returns false if `stop` was requested first.
  virtual bool SleepUntil(absl::Time when, const std::stop_token& stop) = 0;
};

Clock& SystemClock();

// RFC 3339 in UTC and whole seconds, as Kubernetes writes it.
std::string FormatTimestamp(absl::Time time);
// absl::InfinitePast() if `text` is not RFC 3339.
absl::Time ParseTimestamp(std::string_view text);

inline constexpr double kLeastJitter = 0.9;
// A random 90 to 100% of `interval`: never longer, so a promised interval holds.
absl::Duration Jitter(absl::Duration interval);
// Makes this thread's jitter repeat, for a simulation.
void SeedJitter(uint32_t seed);
// The wait after `failures` (from 1) in a row: `first`, doubling up to `limit`, with jitter.
absl::Duration Backoff(int failures, absl::Duration first, absl::Duration limit);

}  // namespace frugal
