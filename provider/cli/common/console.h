// Where a subcommand speaks: results on one stream, everything else on the other.
#pragma once

#include <ostream>
#include <string>
#include <string_view>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"

namespace frugal::cli {

inline constexpr int kExitError = 1;
// `plan` found changes, or `import` or `migrate` left something out.
inline constexpr int kExitAttention = 2;

// Thread-safe, but for `out`.
class Console {
 public:
  Console(std::ostream& out, std::ostream& err, Clock& clock)
      : out_(out), err_(err), clock_(clock), began_(clock.Now()), spoke_(began_) {}

  std::ostream& out() { return out_; }
  void Say(std::string_view line) ABSL_LOCKS_EXCLUDED(mu_);
  // Returns kExitError.
  int Fail(std::string_view message);

  // Every few seconds, requests bring a line that says what they are for.
  void SetActivity(std::string activity) ABSL_LOCKS_EXCLUDED(mu_);
  void CountRequest() ABSL_LOCKS_EXCLUDED(mu_);
  // Sleeps, and says now and then how long is left.
  void AwaitQuota(absl::Time until) ABSL_LOCKS_EXCLUDED(mu_);

 private:
  std::ostream& out_;
  std::ostream& err_;
  Clock& clock_;
  const absl::Time began_;
  absl::Mutex mu_;
  absl::Time spoke_ ABSL_GUARDED_BY(mu_);
  std::string activity_ ABSL_GUARDED_BY(mu_);
  absl::Time spoke_of_quota_ ABSL_GUARDED_BY(mu_) = absl::InfinitePast();
  int requests_ ABSL_GUARDED_BY(mu_) = 0;
};

// "1 request", "2 requests".
std::string Count(size_t count, std::string_view noun);
// Replaces control characters, with which outside text could forge or hide lines.
std::string Printable(std::string_view text);

}  // namespace frugal::cli
