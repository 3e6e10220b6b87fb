// Leader election on a Lease, as client-go does it, so that either can follow the other.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "provider/base/clock.h"
#include "provider/kube/client.h"

namespace frugal::kube {

struct LeaseTimings {
  // How long a standby waits after the last renewal that it saw.
  absl::Duration duration = absl::Seconds(60);
  // How long a leader carries on without a renewal. Shorter, so that two never overlap.
  absl::Duration renew_deadline = absl::Seconds(50);
  absl::Duration retry_period = absl::Seconds(2);
};

// Call one method at a time. It never compares our clock with another replica's.
class LeaderElection {
 public:
  LeaderElection(Client& client, Clock& clock, Key lease, std::string identity,
                 LeaseTimings timings);

  // Takes or renews the Lease. AlreadyExists if another replica holds it.
  absl::Status TryAcquire();
  // Blocks until we lead. Returns false if `stop` came first.
  bool Acquire(const std::stop_token& stop);
  // Renews until `stop`, then returns OK. Calls `on_lost` the moment that the Lease is taken or
  // its deadline passes, even while a request hangs, and then returns the reason.
  absl::Status Hold(const std::stop_token& stop, const std::function<void()>& on_lost);
  // When we must stop writing, unless the Lease is renewed first. Thread-safe.
  absl::Time deadline() const {
    return absl::FromUnixNanos(renewed_at_nanos_) + timings_.renew_deadline;
  }
  // Lets a standby take over at once. Leaves another replica's Lease alone.
  absl::Status Release();

 private:
  absl::Status Claim(absl::Time now);
  void Observe(json::object lease);
  std::string_view Holder() const;

  Client& client_;
  Clock& clock_;
  const Key key_;
  const std::string identity_;
  const LeaseTimings timings_;
  json::object lease_;  // As last seen; empty if there was none.
  absl::Time changed_at_;
  std::atomic<int64_t> renewed_at_nanos_ = 0;
};

}  // namespace frugal::kube
