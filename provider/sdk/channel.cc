#include "provider/sdk/channel.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_format.h"
#include "provider/base/metrics.h"
#include "provider/base/status.h"

namespace frugal::sdk {
namespace {

const Counters kRequests("frugal_external_requests_total", "Requests to external APIs.");

// An API that refuses one request this often is not going to take it.
constexpr int kMostWaits = 8;

const char* OutcomeLabel(const Exchange& exchange) {
  if (exchange.throttle) return "throttled";
  if (exchange.http_status == 0) return "no_reply";
  if (exchange.http_status == 304) return "not_modified";
  if (exchange.http_status < 400) return "success";
  return exchange.http_status < 500 ? "client_error" : "server_error";
}

}  // namespace

int64_t CountValues(std::string_view text) {
  return std::ranges::count_if(text,
                               [](char c) { return c == ',' || c == '[' || c == '{' || c == '<'; });
}

absl::Status CheckReplySize(std::string_view text) {
  if (std::ssize(text) <= kMostReplyValues || CountValues(text) <= kMostReplyValues)
    return absl::OkStatus();
  return absl::OutOfRangeError("the reply holds more than a million values; ask for smaller pages");
}

Channel::Channel(Outside& outside, Options options)
    : outside_(outside),
      options_(std::move(options)),
      login_(outside.clock, [this] { return Renew(); }),
      // The hash is seeded afresh in each process, and cut short.
      budget_(outside.budgets.For(
          absl::StrFormat("%s/login-%08x", options_.server,
                          static_cast<uint32_t>(absl::HashOf(options_.secrets))))) {}

absl::StatusOr<Grant> Channel::Renew() {
  absl::StatusOr<Grant> grant = options_.log_in();
  if (!grant.ok()) return redactor().Error(grant.status());
  if (grant->quota_owner.empty()) return grant;
  std::shared_ptr<observe::Budget> shared = outside_.budgets.For(grant->quota_owner);
  const absl::MutexLock lock(mu_);
  if (std::exchange(budget_, shared) == shared) return grant;
  // The request that found the owner counts too.
  for (const observe::RateCost& cost : options_.pace.Costs(/*write=*/false)) shared->Charge(cost);
  return grant;
}

std::vector<observe::RateCost> Channel::CostsOf(const Terms& terms) const {
  std::vector<observe::RateCost> costs = terms.costs;
  std::ranges::copy(options_.pace.Costs(terms.write), std::back_inserter(costs));
  if (!terms.bucket.empty()) costs.push_back(budget()->Learned(terms.bucket));
  return costs;
}

absl::Status Channel::Conclude(const Terms& terms, const Exchange& exchange) const {
  kRequests.Add({{"api", std::string(terms.api.empty() ? options_.api : terms.api)},
                 {"outcome", OutcomeLabel(exchange)}});
  if (!terms.bucket.empty()) {
    if (exchange.throttle) return budget()->SlowDown(terms.bucket);
    if (exchange.http_status != 0) budget()->SpeedUp(terms.bucket);
  }
  if (const auto& throttle = exchange.throttle) {
    absl::Status paused = throttle->until ? budget()->Pause(*throttle->until)
                                          : budget()->BackOff(throttle->first_pause);
    // A server that is failing may have made the write all the same.
    if (!terms.write || !IsAmbiguous(exchange.status)) return paused;
  }
  return exchange.status.ok() ? exchange.status : redactor().Error(exchange.status);
}

absl::Status Channel::SendAnonymously(const Terms& terms, absl::FunctionRef<Exchange()> send) {
  RETURN_IF_ERROR(budget()->Acquire(terms.quota, CostsOf(terms), outside_.stop));
  return Conclude(terms, send());
}

absl::Status Channel::Send(const Terms& terms, absl::FunctionRef<Exchange(const Grant&)> send) {
  for (int waits = 0;; ++waits) {
    absl::Status status = SendOnce(terms, send);
    const std::optional<absl::Time> until = ThrottleEnd(status);
    if (!until || outside_.await_quota == nullptr || waits == kMostWaits) return status;
    outside_.await_quota(*until);
  }
}

absl::Status Channel::SendOnce(const Terms& terms, absl::FunctionRef<Exchange(const Grant&)> send) {
  for (bool again = false;; again = true) {
    const absl::StatusOr<std::shared_ptr<const Grant>> grant = login_.Get();
    // Nothing was sent, so this must not look like a write whose reply was lost.
    if (terms.write && IsAmbiguous(grant.status()) && !absl::IsCancelled(grant.status())) {
      return ThrottledUntil(outside_.clock.Now() + Login::kFailureMemory, grant.status().message());
    }
    RETURN_IF_ERROR(grant.status());
    absl::Status status = SendAnonymously(terms, [&] { return send(**grant); });
    const bool rejected = absl::IsUnauthenticated(status);
    if (rejected && !again && login_.Rejected(**grant)) continue;
    const absl::MutexLock lock(mu_);
    if (!IsAmbiguous(status) && !ThrottleEnd(status)) {
      rejection_ = rejected ? status : absl::OkStatus();
    }
    return status;
  }
}

absl::Status Channel::CheckBudget(const Terms& terms, absl::Duration patience) const {
  return budget()->Check(terms.quota, CostsOf(terms), patience);
}

absl::Status Channel::Health() const {
  RETURN_IF_ERROR(login_.Health());
  const absl::MutexLock lock(mu_);
  return rejection_;
}

std::string Channel::Principal() const {
  const std::shared_ptr<const Grant> grant = login_.last();
  return grant != nullptr ? grant->principal : "";
}

Redactor Channel::redactor() const {
  Redactor redactor;
  if (const std::shared_ptr<const Grant> grant = login_.last()) {
    redactor.Add(grant->token);
    redactor.Add(grant->secret);
  }
  for (const std::string& secret : options_.secrets) redactor.Add(secret);
  return redactor;
}

std::shared_ptr<observe::Budget> Channel::budget() const {
  const absl::MutexLock lock(mu_);
  return budget_;
}

absl::Time Channel::NextPoll(std::string_view quota) const {
  return budget()->NextPoll(quota, options_.pace.poll_percent);
}

}  // namespace frugal::sdk
