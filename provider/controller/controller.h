// The objects of one kind: watches them, and decides when each needs a pass.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "provider/controller/kind_metrics.h"
#include "provider/controller/reconciler.h"
#include "provider/controller/services.h"
#include "provider/controller/tracked_object.h"
#include "provider/controller/watched.h"
#include "provider/lifecycle/claims.h"
#include "provider/schema/label_index.h"

namespace frugal::controller {

class Group;

// Thread-safe.
class Controller {
 public:
  // With `like`, its objects contend for resources with that one's.
  Controller(Group& group, std::unique_ptr<Reconciler> reconciler, Controller* like = nullptr);
  void Start();
  // No worker may be running.
  void Stop() ABSL_LOCKS_EXCLUDED(mu_);

  Group& group() const { return group_; }
  Services& services() const { return services_; }
  Reconciler& reconciler() const { return *reconciler_; }
  const kube::Resource& resource() const { return reconciler_->schema().resource; }
  const KindMetrics& metrics() const { return metrics_; }
  lifecycle::Claims& claims() { return claims_; }
  bool loaded() const { return loaded_; }
  absl::Status watch_error() const { return cache_.error(); }
  // The config that an object of this kind names, whether or not that exists.
  std::shared_ptr<Config> ConfigOf(JsonView object) const;
  void WakeAll() ABSL_LOCKS_EXCLUDED(mu_);
  // Tells the brake that the object's resource is there.
  void Returned(const TrackedObject& entry, std::string_view uid) ABSL_LOCKS_EXCLUDED(mu_);

  std::optional<json::object> Get(const kube::Key& key) const { return cache_.Get(key); }
  absl::StatusOr<json::object> Patch(const kube::Key& key, const json::object& patch);
  absl::StatusOr<json::object> PatchStatus(const kube::Key& key, const json::object& patch);

  // Gives one thread at a time the entry and its object. Empty if the object is gone or the entry
  // is out, in which case it is scheduled again.
  std::optional<json::object> CheckOut(TrackedObject& entry) ABSL_LOCKS_EXCLUDED(mu_);
  // Schedules another pass if the object no longer has the Fingerprint that was `handled`, our
  // own writes included.
  void CheckIn(TrackedObject& entry, std::optional<size_t> handled) ABSL_LOCKS_EXCLUDED(mu_);

  // An object that has not been examined may turn out to want what `deleted` is about to delete.
  void MarkExamined(const TrackedObject& entry) ABSL_LOCKS_EXCLUDED(mu_);
  bool HasUnexaminedRivals(const TrackedObject& deleted) const ABSL_LOCKS_EXCLUDED(mu_);

  // The listener is woken when any object's spec or footprint changes. `visit` runs under a lock.
  using ObjectVisitor =
      absl::FunctionRef<void(std::string_view key, const lifecycle::Footprint&, const Config&)>;
  void ForEachObject(Topics::Interests& interests, ObjectVisitor visit) const
      ABSL_LOCKS_EXCLUDED(mu_);

  // For references to this kind. Each listens before it reads.
  absl::StatusOr<std::optional<json::object>> GetTarget(Topics::Interests& interests,
                                                        const kube::Key& key) const;
  absl::StatusOr<std::vector<kube::Key>> SelectTargets(Topics::Interests& interests,
                                                       const std::vector<std::string>& terms) const
      ABSL_LOCKS_EXCLUDED(mu_);

 private:
  void OnChange(const kube::Key& key, JsonView object) ABSL_LOCKS_EXCLUDED(mu_);
  void OnDelete(const kube::Key& key) ABSL_LOCKS_EXCLUDED(mu_);
  void OnLoaded() ABSL_LOCKS_EXCLUDED(mu_);
  void Publish(TrackedObject& entry, JsonView object) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Count(TrackedObject& entry, JsonView object) const;
  void InformBrake(TrackedObject& entry, JsonView object, const lifecycle::Binding& binding)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Discard(TrackedObject& entry);
  absl::Status ListenUntilLoaded(Topics::Interests& interests) const;
  std::string Topic(std::string_view subject) const;

  Group& group_;
  Services& services_;
  const std::unique_ptr<Reconciler> reconciler_;
  const KindMetrics metrics_;
  const std::string any_change_;  // A topic.
  const bool is_target_;          // Some kind has a reference to this one.
  lifecycle::Claims own_claims_;
  lifecycle::Claims& claims_;
  Watched cache_;
  std::atomic<bool> loaded_ = false;

  // An object that came with the first list, and the ID that it says that it owns.
  struct Listed {
    // Those that are staying come first, then those whose status bears the ID out, then the oldest.
    std::tuple<bool, bool, std::string> rank;
    std::shared_ptr<TrackedObject> entry;
    size_t id = 0;
  };

  mutable absl::Mutex mu_;
  absl::flat_hash_map<std::string_view, std::shared_ptr<TrackedObject>> entries_
      ABSL_GUARDED_BY(mu_);
  std::vector<Listed> listed_ ABSL_GUARDED_BY(mu_);
  std::shared_ptr<const std::string> last_account_ ABSL_GUARDED_BY(mu_);  // Most share it.
  absl::btree_set<uint64_t> unexamined_ ABSL_GUARDED_BY(mu_);
  schema::LabelIndex labels_ ABSL_GUARDED_BY(mu_);
};

// Of everything that should start a pass. The status is not among it.
size_t Fingerprint(JsonView object);

}  // namespace frugal::controller
