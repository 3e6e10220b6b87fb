#include "provider/observe/budget.h"

#include <algorithm>

#include "provider/base/metrics.h"
#include "provider/base/status.h"

namespace frugal::observe {
namespace {

const Gauges kQuotaRemaining("frugal_quota_remaining", "What the API says is left of a quota.");

constexpr absl::Duration kLongestBackOff = absl::Minutes(15);
// No quota's window is longer, so a server that asks for more is mistaken.
constexpr absl::Duration kLongestPause = absl::Hours(1);
// Of polling's share: what may go at once when a window opens, and what is held back because a
// poll's cost is known only after it has started.
constexpr double kPollBurst = 0.1;
constexpr double kPollReserve = 0.05;

// A learned gap. At the API's own rate, about one request in fourteen is then throttled.
constexpr absl::Duration kFirstGap = absl::Milliseconds(100);
constexpr absl::Duration kLongestGap = absl::Seconds(5);
constexpr double kSlower = 1.5;
constexpr double kFaster = 0.97;
// Refusals this close together are of requests that were under way at once.
constexpr absl::Duration kSameBurst = absl::Milliseconds(500);
constexpr absl::Duration kGapMemory = absl::Seconds(30);

absl::Status Refused(absl::Time until) {
  return ThrottledUntil(until, absl::StrCat("the API's rate limit for this credential is spent; "
                                            "requests resume by themselves at ",
                                            FormatTimestamp(until)));
}

}  // namespace

RateCost RateCost::Within(std::string_view limit, double units, double most,
                          absl::Duration window) {
  const absl::Duration per_unit = window / (most * 0.8);
  const absl::Duration price = per_unit * units;
  return {.limit = limit, .price = price, .burst = per_unit * most * 0.2 - price};
}

Budget::~Budget() {
  for (const auto& [quota, window] : windows_) {
    kQuotaRemaining.Remove({{"owner", owner_}, {"quota", quota}});
  }
}

absl::Time Budget::ClosedUntil(std::string_view quota) const {
  const auto window = windows_.find(quota);
  const bool spent = window != windows_.end() && window->second.remaining <= 0;
  return spent ? std::max(paused_until_, window->second.reset) : paused_until_;
}

absl::Time Budget::Opens(const RateCost& cost) const {
  const auto paid = paid_until_.find(cost.limit);
  return paid == paid_until_.end() ? absl::InfinitePast() : paid->second - cost.burst;
}

absl::Status Budget::Check(std::string_view quota, const std::vector<RateCost>& costs,
                           absl::Duration patience) const {
  const absl::MutexLock lock(mu_);
  const absl::Time deadline = clock_.Now() + patience;
  if (const absl::Time until = ClosedUntil(quota); until > deadline) return Refused(until);
  for (const RateCost& cost : costs) {
    if (const absl::Time opens = Opens(cost); opens > deadline) {
      return ThrottledUntil(opens, absl::StrCat("waiting its turn under the limit on ", cost.limit,
                                                "; this resumes by itself"));
    }
  }
  return absl::OkStatus();
}

absl::Time Budget::Reserve(const RateCost& cost) {
  const absl::MutexLock lock(mu_);
  const absl::Time turn = std::max(clock_.Now(), Opens(cost));
  absl::Time& paid = paid_until_.try_emplace(cost.limit, turn).first->second;
  paid = std::max(paid, turn) + cost.price;
  return turn;
}

absl::Time Budget::NextOpening(const RateCost& cost) const {
  const absl::MutexLock lock(mu_);
  return Opens(cost);
}

void Budget::Charge(const RateCost& cost) { Reserve(cost); }

absl::Status Budget::Acquire(std::string_view quota, const std::vector<RateCost>& costs,
                             const std::stop_token& stop) {
  const absl::Time deadline = clock_.Now() + kLongestWait;
  const auto wait = [&](absl::Time until) {
    return until <= clock_.Now() || clock_.SleepUntil(until, stop)
               ? absl::OkStatus()
               : absl::CancelledError("the provider is stopping");
  };
  const auto closed_until = [&] {
    const absl::MutexLock lock(mu_);
    return ClosedUntil(quota);
  };
  // A pause may begin while this request waits its turn; it then queues again behind the pause.
  do {
    RETURN_IF_ERROR(Check(quota, costs, std::max(deadline - clock_.Now(), absl::ZeroDuration())));
    RETURN_IF_ERROR(wait(closed_until()));
    // One limit at a time, so that a write's long wait books nothing that reads need meanwhile.
    for (const RateCost& cost : costs) RETURN_IF_ERROR(wait(Reserve(cost)));
  } while (closed_until() > clock_.Now());
  return absl::OkStatus();
}

void Budget::Record(std::string_view quota, const QuotaReport& report) {
  const absl::MutexLock lock(mu_);
  Window& window = windows_[quota];
  const absl::Time now = clock_.Now();
  if (report.window < window.id && now < window.reset) return;  // A late reply.
  // A reset that is long past says nothing of the present window.
  if (report.reset < now - kLongestPause) return;
  if (report.window != window.id || now >= window.reset + kLongestPause) {
    window = {.id = report.window,
              .opened = now,
              .reset = std::min(report.reset, now + kLongestPause),
              .available = report.remaining};
  }
  window.remaining = report.remaining;
  window.polled += report.polled;
  kQuotaRemaining.Set({{"owner", owner_}, {"quota", std::string(quota)}},
                      static_cast<double>(report.remaining));
}

absl::Status Budget::Pause(absl::Time until) {
  const absl::MutexLock lock(mu_);
  paused_until_ = std::max(paused_until_, std::min(until, clock_.Now() + kLongestPause));
  return Refused(paused_until_);
}

absl::Status Budget::BackOff(absl::Duration first) {
  const absl::MutexLock lock(mu_);
  const absl::Time now = clock_.Now();
  // Requests that were already under way when the pause began do not lengthen it.
  if (now >= paused_until_) {
    const absl::Duration last = first * (1 << refusals_);
    refusals_ = now - paused_until_ > last ? 0 : std::min(refusals_ + 1, 16);
    paused_until_ = now + std::min(first * (1 << refusals_), kLongestBackOff);
  }
  return Refused(paused_until_);
}

absl::Duration Budget::GapOf(std::string_view limit) const {
  const auto gait = gaits_.find(limit);
  const bool recent = gait != gaits_.end() && clock_.Now() < gait->second.slowed + kGapMemory;
  return recent ? gait->second.gap : absl::ZeroDuration();
}

RateCost Budget::Learned(std::string_view limit) const {
  const absl::MutexLock lock(mu_);
  return {.limit = limit, .price = GapOf(limit)};
}

absl::Status Budget::SlowDown(std::string_view limit) {
  const absl::MutexLock lock(mu_);
  const absl::Time now = clock_.Now();
  const absl::Duration gap = GapOf(limit);
  Gait& gait = gaits_[limit];
  if (now >= gait.slowed + kSameBurst) {
    gait = {gap == absl::ZeroDuration() ? kFirstGap : std::min(gap * kSlower, kLongestGap), now};
  }
  absl::Time& paid = paid_until_.try_emplace(limit, now).first->second;
  paid = std::max(paid, now + gait.gap);
  return ThrottledUntil(paid, absl::StrCat("the API's rate limit on ", limit,
                                           " is reached; this resumes by itself, more slowly"));
}

void Budget::SpeedUp(std::string_view limit) {
  const absl::MutexLock lock(mu_);
  if (const auto gait = gaits_.find(limit); gait != gaits_.end()) gait->second.gap *= kFaster;
}

absl::Time Budget::NextPoll(std::string_view quota, int percent) const {
  const absl::MutexLock lock(mu_);
  const auto found = windows_.find(quota);
  if (found == windows_.end()) return absl::InfinitePast();
  const Window& window = found->second;
  const double share =
      std::max(1.0, static_cast<double>(window.available) * percent / 100 * (1 - kPollReserve));
  const double used = static_cast<double>(window.polled) / share;
  if (used <= kPollBurst) return absl::InfinitePast();
  const double elapsed = std::min(1.0, (used - kPollBurst) / (1 - kPollBurst));
  return window.opened + (window.reset - window.opened) * elapsed;
}

std::shared_ptr<Budget> Budgets::For(const std::string& owner) {
  const absl::MutexLock lock(mu_);
  std::shared_ptr<Budget> budget = budgets_[owner].lock();
  if (budget == nullptr) {
    absl::erase_if(budgets_, [](const auto& entry) { return entry.second.expired(); });
    budgets_[owner] = budget = std::make_shared<Budget>(clock_, owner);
  }
  return budget;
}

Pace Pace::Of(JsonView spec) {
  Pace pace;
  const auto read = [&](std::string_view name, int& value) {
    value = static_cast<int>(spec["budget"][name].integer().value_or(value));
  };
  read("requestsPerMinute", pace.requests_per_minute);
  read("writesPerMinute", pace.writes_per_minute);
  read("pollPercent", pace.poll_percent);
  return pace;
}

std::vector<RateCost> Pace::Costs(bool write) const {
  std::vector<RateCost> costs;
  if (write && writes_per_minute > 0) {
    costs.push_back({"spec.budget.writesPerMinute", absl::Minutes(1) / writes_per_minute});
  }
  if (requests_per_minute > 0) {
    costs.push_back({"spec.budget.requestsPerMinute", absl::Minutes(1) / requests_per_minute});
  }
  return costs;
}

}  // namespace frugal::observe
