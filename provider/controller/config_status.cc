// A Config's own reconcile: its finalizer, user count, conditions and metrics.
#include <algorithm>

#include "absl/strings/str_format.h"
#include "provider/base/log.h"
#include "provider/base/metrics.h"
#include "provider/base/status.h"
#include "provider/controller/config.h"
#include "provider/controller/group.h"

namespace frugal::controller {
namespace {

constexpr std::string_view kInUseFinalizer = "in-use.crossplane.io";
// A config is usually applied along with its users.
constexpr absl::Duration kUsersMayFollow = absl::Seconds(3);
constexpr absl::Duration kLongestReviewGap = absl::Seconds(15);

const Gauges kSnapshotAge("frugal_snapshot_age_seconds",
                          "Time since the last good poll of a config's stalest collection.");
const Gauges kPollInterval("frugal_poll_interval_seconds",
                           "The longest gap between two polls of one of a config's collections.");
const Gauges kPollStretched("frugal_poll_stretched",
                            "1 while a config's polls are held back to spare the quota.");

}  // namespace

void Config::Run() {
  if (retired_) return;
  const absl::StatusOr<Connection> connection = Connect();
  size_t users = 0;
  {
    const absl::MutexLock lock(users_mu_);
    users = users_.size();
  }
  absl::StatusOr<json::object> object = group_.GetConfig(resource_, key_);
  if (!object.ok() || users == 0 || !connection.ok()) Measure(std::nullopt);
  if (absl::IsNotFound(object.status()) && users == 0) {
    retired_ = group_.Retire(*this);
    retired_ ? services_.secret_topics.Forget(*this) : Review(kLongestReviewGap);
  }
  if (!object.ok()) return;
  // No watch tells us when a mounted file is replaced.
  const bool from_file = JsonView(*object).At("/spec/credentials/source").text() == "Filesystem";
  if (from_file) stale_ = true;
  const absl::Status status = Report(connection, Health(connection, users), users);
  failures_ = status.ok() || absl::IsNotFound(status) ? 0 : failures_ + 1;
  if (failures_ > 0) {
    if (!absl::IsAborted(status) && !absl::IsCancelled(status)) {
      LogError("Cannot update a config", {{"config", lane_}, {"error", status.message()}});
    }
    Review(Backoff(failures_, absl::Milliseconds(200), absl::Minutes(1)));
  } else if (users > 0 && (connection.ok() || from_file)) {
    Review(std::clamp(connection.ok() ? connection->poll_interval : kLongestReviewGap,
                      absl::Seconds(1), kLongestReviewGap));
  }
}

// Its users' requests show whether the credential works. With no users, it is tried now and then.
// Empty while that is not known.
std::optional<absl::Status> Config::Health(const absl::StatusOr<Connection>& connection,
                                           size_t users) {
  if (!connection.ok()) return connection.status();
  if (absl::Status safeguards = Safeguards().status(); !safeguards.ok()) return safeguards;
  if (users > 0) return connection->session->channel().Health();
  const absl::Time now = services_.clock.Now();
  if (verified_session_.lock() != connection->session) {
    verified_session_ = connection->session;
    verified_.reset();
    verify_at_ = now + kUsersMayFollow;
  }
  if (now >= verify_at_) {
    verified_ = Catching([&] { return connection->session->Verify(); });
    verified_->Update(connection->session->channel().Health());
    verify_at_ = now + (verified_->ok() ? absl::Hours(1) : absl::Minutes(1));
  }
  Review(verify_at_ - now);
  return verified_;
}

absl::StatusOr<lifecycle::Verdict> Config::JudgeDeletion(const lifecycle::Brake::Case& deletion,
                                                         absl::Time requested) {
  ASSIGN_OR_RETURN(const auto safeguards, Safeguards());
  const absl::Time now = services_.clock.Now();
  lifecycle::Verdict verdict =
      group_.brake().JudgeDeletion(deletion, lane_, *safeguards, requested, now);
  if (verdict.type != lifecycle::Verdict::Type::kGo) return verdict;

  const absl::MutexLock lock(status_mu_);
  ASSIGN_OR_RETURN(json::object stored, group_.GetConfig(resource_, key_));
  kube::Draft object(std::move(stored));
  object.mutable_status()["recentDeletions"] =
      group_.brake().RecentDeletions(lane_, *safeguards, now);
  if (const auto patch = object.StatusPatch()) {
    ASSIGN_OR_RETURN(json::object reply, services_.client.PatchStatus(resource_, key_, *patch));
    group_.StoreConfig(resource_, std::move(reply));
  }
  return verdict;
}

absl::Status Config::Report(const absl::StatusOr<Connection>& connection,
                            const std::optional<absl::Status>& health, size_t users) {
  const absl::MutexLock lock(status_mu_);
  ASSIGN_OR_RETURN(json::object stored, group_.GetConfig(resource_, key_));
  kube::Draft object(std::move(stored));
  // Until every kind has been listed, the count is only a lower bound.
  const bool counted = group_.Synced();
  const bool releasable = object.deleting() && counted && users == 0;
  if (releasable || !object.deleting()) object.SetFinalizer(kInUseFinalizer, !releasable);
  if (const auto patch = object.ObjectPatch()) {
    ASSIGN_OR_RETURN(json::object reply, services_.client.Patch(resource_, key_, *patch));
    object.Saved(reply);
    group_.StoreConfig(resource_, std::move(reply));
  }
  if (releasable || !counted || absl::IsCancelled(connection.status())) return absl::OkStatus();

  const absl::Time now = services_.clock.Now();
  if (users > 0) {
    object.mutable_status()["users"] = users;
  } else {
    object.mutable_status().erase("users");
  }
  if (health) {
    object.SetCondition({.type = "Ready",
                         .status = health->ok(),
                         .reason = health->ok() ? "Available" : "Unavailable",
                         .message = std::string(health->message())},
                        now);
  }
  std::optional<observe::Observer::Stats> stats;
  if (connection.ok() && users > 0) Measure(stats = connection->observer->stats());
  if (stats && stats->stretched) {
    object.SetCondition({"PollStretched", true, "QuotaShareSpent",
                         "Polling at the set interval would use more than its share of the API's "
                         "quota, so drift is noticed later; see frugal_poll_interval_seconds. "
                         "Lengthen spec.pollInterval, or use a credential with a larger quota"},
                        now);
  } else {
    object.RemoveCondition("PollStretched");
  }
  const std::string in_use = "Deletion waits for the managed resources that still use this config";
  if (object.deleting()) object.SetCondition({"Terminating", true, "InUse", in_use}, now);

  const auto patch = object.StatusPatch();
  if (!patch) return absl::OkStatus();
  ASSIGN_OR_RETURN(json::object reply, services_.client.PatchStatus(resource_, key_, *patch));
  group_.StoreConfig(resource_, std::move(reply));
  if (object.deleting()) {
    services_.events.Record({.resource = &resource_,
                             .key = key_,
                             .uid = std::string(object.metadata()["uid"].text()),
                             .warning = true,
                             .reason = "UsageAccounting",
                             .message = in_use});
  }
  return absl::OkStatus();
}

void Config::Measure(const std::optional<observe::Observer::Stats>& stats) const {
  const MetricLabels labels = {{"config", lane_}};
  if (!stats) {
    for (const Gauges* gauges : {&kSnapshotAge, &kPollInterval, &kPollStretched}) {
      gauges->Remove(labels);
    }
    return;
  }
  kSnapshotAge.Set(labels, absl::ToDoubleSeconds(stats->oldest_snapshot));
  kPollInterval.Set(labels, absl::ToDoubleSeconds(stats->longest_gap));
  kPollStretched.Set(labels, stats->stretched ? 1 : 0);
}

}  // namespace frugal::controller
