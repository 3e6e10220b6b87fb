#include "provider/sdk/login.h"

#include <algorithm>

#include "provider/base/log.h"
#include "provider/base/status.h"

namespace frugal::sdk {

absl::StatusOr<std::shared_ptr<const Grant>> Login::Get() {
  const absl::MutexLock lock(mu_);
  while (renewing_ && clock_.Now() >= usable_until_) renewed_.Wait(&mu_);
  if (!renewing_ && clock_.Now() >= renew_at_) {
    renewing_ = true;
    mu_.unlock();
    absl::StatusOr<Grant> fresh = Catching(log_in_);
    mu_.lock();
    renewing_ = false;
    renewed_.SignalAll();
    Accept(std::move(fresh));
  }
  if (failure_.ok() || clock_.Now() < usable_until_) return grant_;
  return failure_;
}

void Login::Accept(absl::StatusOr<Grant> fresh) {
  const absl::Time now = clock_.Now();
  if (fresh.ok()) {
    // The margins cover a request's wait for its budget, and its way to the API.
    const absl::Duration life = std::max(fresh->expiry - now, absl::Seconds(1));
    renew_at_ = now + life - std::min(life / 3, absl::Minutes(5));
    usable_until_ = now + life - std::min(life / 6, absl::Seconds(40));
    grant_ = std::make_shared<const Grant>(*std::move(fresh));
    failure_ = absl::OkStatus();
    failures_ = 0;
    return;
  }
  if (fresh.status() != failure_ && !absl::IsCancelled(fresh.status())) {
    LogDebug("Cannot log in", {{"error", fresh.status().message()}});
  }
  failure_ = fresh.status();
  // A fault that passes should hold up the resources no longer than one of any other request.
  const absl::Duration pause = IsAmbiguous(failure_)
                                   ? Backoff(++failures_, absl::Seconds(1), kFailureMemory)
                                   : kFailureMemory;
  renew_at_ = ThrottleEnd(failure_).value_or(now + pause);
}

bool Login::Rejected(const Grant& grant) {
  if (grant.expiry == absl::InfiniteFuture()) return false;
  const absl::MutexLock lock(mu_);
  if (&grant != grant_.get() || usable_until_ == absl::InfinitePast()) return true;
  // An API that refuses what it has just issued is not asked for more on every request.
  if (clock_.Now() < rejected_at_ + kFailureMemory) return false;
  rejected_at_ = clock_.Now();
  renew_at_ = usable_until_ = absl::InfinitePast();
  return true;
}

std::shared_ptr<const Grant> Login::last() const {
  const absl::MutexLock lock(mu_);
  return grant_;
}

absl::Status Login::Health() const {
  const absl::MutexLock lock(mu_);
  const bool passing = IsAmbiguous(failure_) || ThrottleEnd(failure_);
  return passing || clock_.Now() < usable_until_ ? absl::OkStatus() : failure_;
}

}  // namespace frugal::sdk
