// One ProviderConfig or ClusterProviderConfig: its session, its users and its status.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "provider/controller/services.h"
#include "provider/controller/topics.h"
#include "provider/executor/executor.h"
#include "provider/kube/draft.h"
#include "provider/lifecycle/brake.h"
#include "provider/lifecycle/safeguards.h"
#include "provider/observe/observer.h"
#include "provider/sdk/session.h"

namespace frugal::controller {

class TrackedObject;
class Group;

struct Connection {
  // What is known of the credential's rights. It may send a request.
  sdk::Rights Rights() const {
    return *has_written ? sdk::Rights::kMayWrite : session->ProbeRights();
  }

  std::shared_ptr<sdk::Session> session;
  std::shared_ptr<observe::Observer> observer;
  absl::Duration poll_interval;
  size_t credential = 0;  // Its hash.
  std::shared_ptr<std::atomic<bool>> has_written;
};

// Thread-safe. There is one for every config that exists or is named.
class Config : public Executor::Task, public Listener, public std::enable_shared_from_this<Config> {
 public:
  Config(Group& group, const kube::Resource& resource, kube::Key key);

  Group& group() const { return group_; }
  const std::string& lane() const { return lane_; }
  const kube::Resource& resource() const { return resource_; }
  // Empty for the config of standalone objects, which is no object itself.
  const kube::Key& key() const { return key_; }

  // Users are woken when the result changes. A resource that is being deleted may finish with the
  // credentials already held, since deleting a namespace takes the Secret first.
  absl::StatusOr<Connection> Connect(bool deleting = false) ABSL_LOCKS_EXCLUDED(connect_mu_);

  // As the config is now, whichever credential is in use. Users are woken when they change.
  absl::StatusOr<std::shared_ptr<const lifecycle::Safeguards>> Safeguards()
      ABSL_LOCKS_EXCLUDED(connect_mu_);
  // Asks the brake, and records in the status a deletion that may go.
  absl::StatusOr<lifecycle::Verdict> JudgeDeletion(const lifecycle::Brake::Case& deletion,
                                                   absl::Time requested)
      ABSL_LOCKS_EXCLUDED(status_mu_);

  void AddUser(TrackedObject& entry) ABSL_LOCKS_EXCLUDED(users_mu_);
  void RemoveUser(TrackedObject& entry) ABSL_LOCKS_EXCLUDED(users_mu_);
  // In order of arrival.
  std::vector<std::shared_ptr<TrackedObject>> TakeUnprimed() ABSL_LOCKS_EXCLUDED(users_mu_);
  // Held for as long as a batch of users is being primed.
  absl::Mutex& priming() { return priming_; }

  // The object or one of its Secrets changed.
  void Wake() override;
  // Something that the status or the finalizer depends on changed.
  void Review(absl::Duration within);
  // Writes the status and the finalizer.
  void Run() override;
  uint64_t rank() const override { return rank_; }

 private:
  void Reconnect() ABSL_EXCLUSIVE_LOCKS_REQUIRED(connect_mu_);
  absl::StatusOr<Connection> Open(const json::object& spec, Topics::Interests& interests)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(connect_mu_);
  void WakeUsers(bool to_prime) ABSL_LOCKS_EXCLUDED(users_mu_);
  // In config_status.cc.
  std::optional<absl::Status> Health(const absl::StatusOr<Connection>& connection, size_t users);
  absl::Status Report(const absl::StatusOr<Connection>& connection,
                      const std::optional<absl::Status>& health, size_t users)
      ABSL_LOCKS_EXCLUDED(status_mu_);
  void Measure(const std::optional<observe::Observer::Stats>& stats) const;

  Group& group_;
  Services& services_;
  const kube::Resource& resource_;
  const kube::Key key_;
  const std::string lane_;
  const uint64_t rank_;

  std::atomic<bool> stale_ = true;
  absl::Mutex connect_mu_;
  absl::StatusOr<Connection> connection_ ABSL_GUARDED_BY(connect_mu_) = absl::UnknownError("");
  absl::StatusOr<std::shared_ptr<const lifecycle::Safeguards>> safeguards_
      ABSL_GUARDED_BY(connect_mu_) = absl::UnknownError("");
  bool asked_ ABSL_GUARDED_BY(connect_mu_) = false;
  std::optional<Connection> held_ ABSL_GUARDED_BY(connect_mu_);
  size_t spec_digest_ ABSL_GUARDED_BY(connect_mu_) = 0;
  size_t secrets_digest_ ABSL_GUARDED_BY(connect_mu_) = 0;

  absl::Mutex users_mu_ ABSL_ACQUIRED_AFTER(connect_mu_);
  absl::flat_hash_set<TrackedObject*> users_ ABSL_GUARDED_BY(users_mu_);
  absl::flat_hash_set<TrackedObject*> unprimed_ ABSL_GUARDED_BY(users_mu_);
  absl::Mutex priming_;
  absl::Mutex status_mu_;  // Keeps our own writes from conflicting.

  // Only for Run, which never overlaps itself.
  int failures_ = 0;
  bool retired_ = false;
  std::weak_ptr<sdk::Session> verified_session_;
  std::optional<absl::Status> verified_;
  absl::Time verify_at_;
};

}  // namespace frugal::controller
