#include "provider/kube/leader_election.h"

#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "provider/base/log.h"
#include "provider/base/status.h"

namespace frugal::kube {
namespace {

const Resource kLeases = {"coordination.k8s.io", "v1", "Lease", "leases"};

std::string MicroTime(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone());
}

// A patch that fails if anyone has written since we saw `lease`.
json::object GuardedPatch(JsonView lease, json::object spec) {
  json::object patch;
  Child(patch, "metadata")["resourceVersion"] = lease["metadata"]["resourceVersion"].text();
  patch["spec"] = std::move(spec);
  return patch;
}

}  // namespace

LeaderElection::LeaderElection(Client& client, Clock& clock, Key lease, std::string identity,
                               LeaseTimings timings)
    : client_(client),
      clock_(clock),
      key_(std::move(lease)),
      identity_(std::move(identity)),
      timings_(timings) {}

std::string_view LeaderElection::Holder() const {
  return JsonView(lease_)["spec"]["holderIdentity"].text();
}

void LeaderElection::Observe(json::object lease) {
  if (JsonView(lease)["spec"].object() != JsonView(lease_)["spec"].object()) {
    changed_at_ = clock_.Now();
  }
  lease_ = std::move(lease);
}

absl::Status LeaderElection::TryAcquire() {
  if (Holder() == identity_ && Claim(clock_.Now()).ok()) return absl::OkStatus();

  absl::StatusOr<json::object> lease = client_.Get(kLeases, key_);
  if (!absl::IsNotFound(lease.status())) RETURN_IF_ERROR(lease.status());
  Observe(std::move(lease).value_or(json::object()));
  const absl::Duration valid_for =
      absl::Seconds(JsonView(lease_)["spec"]["leaseDurationSeconds"].integer().value_or(0));
  if (!Holder().empty() && Holder() != identity_ && clock_.Now() < changed_at_ + valid_for) {
    return absl::AlreadyExistsError(absl::StrCat("Lease ", key_, " is held by ", Holder()));
  }
  const absl::Status claimed = Claim(clock_.Now());
  return absl::IsAlreadyExists(claimed) ? absl::AbortedError(claimed.message()) : claimed;
}

absl::Status LeaderElection::Claim(absl::Time now) {
  json::object spec = {{"holderIdentity", identity_},
                       {"leaseDurationSeconds",
                        absl::ToInt64Seconds(absl::Ceil(timings_.duration, absl::Seconds(1)))},
                       {"renewTime", MicroTime(now)}};
  if (Holder() != identity_) {
    spec["acquireTime"] = MicroTime(now);
    spec["leaseTransitions"] =
        JsonView(lease_)["spec"]["leaseTransitions"].integer().value_or(-1) + 1;
  }
  json::object stored;
  if (lease_.empty()) {
    json::object lease = {{"apiVersion", kLeases.ApiVersion()}, {"kind", kLeases.kind}};
    lease["metadata"] = json::object{{"namespace", NamespaceOf(key_)}, {"name", NameOf(key_)}};
    lease["spec"] = std::move(spec);
    ASSIGN_OR_RETURN(stored, client_.Create(kLeases, lease));
  } else {
    ASSIGN_OR_RETURN(stored, client_.Patch(kLeases, key_, GuardedPatch(lease_, std::move(spec))));
  }
  Observe(std::move(stored));
  // From before the request: a standby may have started its count before the reply reached us.
  renewed_at_nanos_ = absl::ToUnixNanos(now);
  return absl::OkStatus();
}

bool LeaderElection::Acquire(const std::stop_token& stop) {
  absl::Status logged;
  do {
    const absl::Status status = TryAcquire();
    if (status.ok()) return true;
    if (status != logged) LogInfo("Waiting to lead", {{"reason", status.message()}});
    logged = status;
  } while (clock_.SleepUntil(clock_.Now() + Jitter(timings_.retry_period), stop));
  return false;
}

absl::Status LeaderElection::Hold(const std::stop_token& stop,
                                  const std::function<void()>& on_lost) {
  std::stop_source done;
  const std::stop_callback forward(stop, [&] { done.request_stop(); });
  absl::Status last;
  std::jthread renewer([&] {
    while (clock_.SleepUntil(clock_.Now() + timings_.retry_period, done.get_token())) {
      last = TryAcquire();
      if (absl::IsAlreadyExists(last)) done.request_stop();
    }
  });

  while (clock_.Now() < deadline() && clock_.SleepUntil(deadline(), done.get_token())) {
  }
  const bool lost = !stop.stop_requested();
  if (lost) on_lost();
  done.request_stop();
  renewer.join();
  if (!lost) return absl::OkStatus();
  if (absl::IsAlreadyExists(last)) return last;
  return absl::DeadlineExceededError(absl::StrCat("Lease ", key_, " was not renewed in time",
                                                  last.ok() ? "" : ": ", last.message()));
}

absl::Status LeaderElection::Release() {
  ASSIGN_OR_RETURN(lease_, client_.Get(kLeases, key_));
  if (Holder() != identity_) return absl::OkStatus();
  const json::object spec = {{"holderIdentity", ""}, {"leaseDurationSeconds", 1}};
  ASSIGN_OR_RETURN(lease_, client_.Patch(kLeases, key_, GuardedPatch(lease_, spec)));
  return absl::OkStatus();
}

}  // namespace frugal::kube
