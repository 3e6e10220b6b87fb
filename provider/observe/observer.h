// Everything that one credential has seen, and the polling that keeps it current.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "provider/base/clock.h"
#include "provider/executor/executor.h"
#include "provider/observe/collection.h"
#include "provider/observe/source.h"

namespace frugal::observe {

// Thread-safe. Resources read through a Reader; a collection is polled for as long as some
// Subscription holds one of its keys. Make it with std::make_shared.
class Observer : public std::enable_shared_from_this<Observer> {
 public:
  static constexpr int kConcurrentReads = 4;

  struct Stats {
    absl::Duration oldest_snapshot;
    absl::Duration longest_gap;  // Between the last two polls of a collection.
    bool stretched = false;      // Polls have lately had to wait for quota.
  };

  // Polls run on `poller` in the lane `name`. Without a poller nothing is polled or retried, which
  // suits a command that reads once.
  Observer(std::shared_ptr<Api> api, Clock& clock, Executor* poller, std::string name);

  // An event says that `key`, or anything in the collection if it is null, may have changed. Does
  // nothing unless that is being observed. An empty `scope_id` means every collection of `source`.
  void Prompt(const Source& source, std::string_view scope_id, const Key* key)
      ABSL_LOCKS_EXCLUDED(mu_);

  // Likewise for every collection whose scope ID starts with `prefix`.
  void PromptUnder(const Source& source, std::string_view prefix, const Key* key)
      ABSL_LOCKS_EXCLUDED(mu_);

  // Reads, in as few requests as it can, what prefetching Readers have asked for. Returns false if
  // there was nothing to read.
  bool LoadWanted(int threads) ABSL_LOCKS_EXCLUDED(mu_);

  // Refreshes every collection in use as its next poll would. For an Observer with no poller.
  void PollOnce(int threads) ABSL_LOCKS_EXCLUDED(mu_);

  // Stops polling for good: the credential has been replaced or withdrawn.
  void Retire() ABSL_LOCKS_EXCLUDED(mu_);

  Stats stats() const ABSL_LOCKS_EXCLUDED(mu_);

 private:
  friend class Reader;
  friend class Subscription;
  class Poller;
  using CollectionPtr = std::shared_ptr<Collection>;

  struct Tracked {
    CollectionPtr collection;
    std::array<absl::Time, 2> queued_for = {absl::InfiniteFuture(), absl::InfiniteFuture()};
    bool polling = false;
  };
  // The collections of one source.
  struct SourceState {
    absl::flat_hash_map<std::string, Tracked> by_scope;
    std::array<absl::btree_set<std::pair<absl::Time, std::string>>, 2> by_due;  // By PollType.
    absl::btree_set<std::string> wanted;
  };

  struct Turn {
    absl::Time when = absl::InfiniteFuture();
    SourceState* state = nullptr;
    PollType type = kFullPoll;
  };

  // Polls that are nearly due go together, and share their jitter so that they stay together: one
  // at a time, they spend most of their CPU on waking up.
  struct Round {
    void Admit(absl::Time now, absl::Duration interval);

    absl::Time began = absl::InfinitePast();
    absl::Time latest = absl::InfinitePast();  // When its last poll began.
    double share = 1;                          // Of the interval, until their next.
  };

  Moment Stamp() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) { return {++order_, clock_.Now()}; }
  Slot& Want(const Source& source, const Scope& scope, const Key* key, absl::Duration interval)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  // Returns the failure in the way, if any. Blocks, unless `prefetching`. Lowers `freshness` to
  // what it has accepted.
  const Failure* Load(Slot& slot, Freshness& freshness, bool prefetching)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  bool LoadOneWanted() ABSL_LOCKS_EXCLUDED(mu_);
  void ListWithWanted(Collection& collection) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  // These two release the lock while they wait for the API.
  void List(const std::vector<CollectionPtr>& batch, Purpose purpose)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void ReadOne(Slot& slot, Purpose purpose) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Publish(const std::vector<Slot*>& changed) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  // In poll.cc.
  void Requeue(const Collection& collection) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  absl::Time DueInRound(const Collection& collection, PollType type) const
      ABSL_SHARED_LOCKS_REQUIRED(mu_);
  Turn NextPoll() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void ArmPoller() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  std::vector<CollectionPtr> TakeDue(const Turn& turn, absl::Time now)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Poll(size_t poller) ABSL_LOCKS_EXCLUDED(mu_);
  void Refresh(const std::vector<CollectionPtr>& batch, PollType type)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  const std::shared_ptr<Api> api_;
  Clock& clock_;
  Executor* const executor_;
  const std::string name_;

  mutable absl::Mutex mu_;
  absl::CondVar read_ended_;
  Order order_ ABSL_GUARDED_BY(mu_) = 0;
  absl::node_hash_map<const Source*, SourceState> sources_ ABSL_GUARDED_BY(mu_);
  std::array<std::shared_ptr<Executor::Task>, kConcurrentReads> pollers_ ABSL_GUARDED_BY(mu_);
  std::array<bool, kConcurrentReads> poller_busy_ ABSL_GUARDED_BY(mu_) = {};
  Round round_ ABSL_GUARDED_BY(mu_);
  bool retired_ ABSL_GUARDED_BY(mu_) = false;
  absl::Time stretched_until_ ABSL_GUARDED_BY(mu_) = absl::InfinitePast();
};

}  // namespace frugal::observe
