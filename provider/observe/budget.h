// The pace of one quota owner's requests: a user, an installation or an account.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"
#include "provider/base/json.h"

namespace frugal::observe {

// What one request pays at one named limit. A request passes once the time that earlier ones have
// paid for is no more than `burst` ahead of now.
struct RateCost {
  // At most `most` units in any `window`, a fifth of them at once.
  static RateCost Within(std::string_view limit, double units, double most, absl::Duration window);

  std::string_view limit;
  absl::Duration price;
  absl::Duration burst;
};

// What a reply said about a quota.
struct QuotaReport {
  int64_t remaining = 0;
  absl::Time reset;
  // Differs between one window and the next, whatever our clock and the server's disagree by.
  int64_t window = 0;
  // What this request cost, if it was a poll.
  int64_t polled = 0;
};

// Thread-safe.
class Budget {
 public:
  // A longer wait would hold a worker for nothing, so the request is refused and requeued.
  static constexpr absl::Duration kLongestWait = absl::Seconds(20);

  Budget(Clock& clock, std::string owner) : clock_(clock), owner_(std::move(owner)) {}
  ~Budget();

  // Blocks until the request may go, in order of arrival. Fails with ThrottledUntil or Cancelled.
  absl::Status Acquire(std::string_view quota, const std::vector<RateCost>& costs,
                       const std::stop_token& stop) ABSL_LOCKS_EXCLUDED(mu_);
  // OK if such a request could go within `patience`, and otherwise ThrottledUntil.
  absl::Status Check(std::string_view quota, const std::vector<RateCost>& costs,
                     absl::Duration patience) const ABSL_LOCKS_EXCLUDED(mu_);
  // Pays a price that is known only afterwards, such as the time that the server took.
  void Charge(const RateCost& cost) ABSL_LOCKS_EXCLUDED(mu_);

  void Record(std::string_view quota, const QuotaReport& report) ABSL_LOCKS_EXCLUDED(mu_);
  // The API said to stop. Holds every request until `until`, or for an hour at most, and returns
  // the error to report.
  absl::Status Pause(absl::Time until) ABSL_LOCKS_EXCLUDED(mu_);
  // Likewise, where the API did not say for how long: `first`, doubling while it keeps refusing.
  absl::Status BackOff(absl::Duration first) ABSL_LOCKS_EXCLUDED(mu_);

  // For a limit whose rate the API does not publish. It costs nothing until the API throttles it,
  // and then the gap between its requests follows the replies.
  RateCost Learned(std::string_view limit) const ABSL_LOCKS_EXCLUDED(mu_);
  // Returns the error to report.
  absl::Status SlowDown(std::string_view limit) ABSL_LOCKS_EXCLUDED(mu_);
  void SpeedUp(std::string_view limit) ABSL_LOCKS_EXCLUDED(mu_);

  // When a request with this cost could go.
  absl::Time NextOpening(const RateCost& cost) const ABSL_LOCKS_EXCLUDED(mu_);
  // When the next poll may start, so that polls use at most `percent` of the quota, evenly.
  absl::Time NextPoll(std::string_view quota, int percent) const ABSL_LOCKS_EXCLUDED(mu_);

 private:
  struct Window {
    int64_t id = 0;
    absl::Time opened;  // When we first saw it.
    absl::Time reset;
    int64_t available = 0;  // What was left then.
    int64_t remaining = 0;
    int64_t polled = 0;
  };

  struct Gait {
    absl::Duration gap;
    absl::Time slowed = absl::InfinitePast();
  };

  absl::Duration GapOf(std::string_view limit) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  absl::Time ClosedUntil(std::string_view quota) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  absl::Time Opens(const RateCost& cost) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  absl::Time Reserve(const RateCost& cost) ABSL_LOCKS_EXCLUDED(mu_);

  Clock& clock_;
  const std::string owner_;
  mutable absl::Mutex mu_;
  absl::flat_hash_map<std::string, absl::Time> paid_until_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<std::string, Window> windows_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<std::string, Gait> gaits_ ABSL_GUARDED_BY(mu_);
  absl::Time paused_until_ ABSL_GUARDED_BY(mu_) = absl::InfinitePast();
  int refusals_ ABSL_GUARDED_BY(mu_) = 0;
};

// Gives all credentials of one owner the same Budget. Thread-safe.
class Budgets {
 public:
  explicit Budgets(Clock& clock) : clock_(clock) {}
  // `owner` labels metrics, so it holds no secret.
  std::shared_ptr<Budget> For(const std::string& owner) ABSL_LOCKS_EXCLUDED(mu_);

 private:
  Clock& clock_;
  absl::Mutex mu_;
  absl::flat_hash_map<std::string, std::weak_ptr<Budget>> budgets_ ABSL_GUARDED_BY(mu_);
};

// What a config's `spec.budget` sets by hand.
struct Pace {
  static Pace Of(JsonView spec);
  std::vector<RateCost> Costs(bool write) const;

  int requests_per_minute = 0;  // Zero means not set.
  int writes_per_minute = 0;
  int poll_percent = 50;
};

}  // namespace frugal::observe
