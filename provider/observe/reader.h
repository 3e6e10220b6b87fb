// How a resource reads from an Observer. Whatever it reads, it is woken for when that changes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "provider/base/json.h"
#include "provider/observe/source.h"

namespace frugal::observe {

class Observer;
struct Slot;

// An Item, parsed.
struct Record {
  static absl::StatusOr<Record> Of(const Item& item);

  std::string id;
  std::string name;
  json::object fields;
};

// The Observer retries the read that failed this way, and wakes the subscriber when that works.
bool IsRetriedByObserver(const absl::Status& status);
// There is no answer yet, and nothing worth reporting. Implies IsRetriedByObserver.
bool IsPending(const absl::Status& status);

// The keys that one resource last read. One thread at a time may use it.
class Subscription {
 public:
  // `wake` is called with the Observer's lock held, so it may only schedule work.
  explicit Subscription(absl::AnyInvocable<void()> wake) : wake_(std::move(wake)) {}
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription() { Clear(); }

  void Clear();
  absl::Duration interval() const { return interval_; }

 private:
  friend class Observer;
  friend class Reader;
  struct Held {
    Slot* slot = nullptr;
    uint32_t version = 0;
    bool own = false;      // Part of the resource itself, which its writes change.
    bool current = false;  // Read since the Reader last started over.
    bool manages = false;  // It counts among the slot's managers.
  };

  void Changed();
  void Release(const Held& held);

  absl::AnyInvocable<void()> wake_;
  std::shared_ptr<Observer> observer_;
  absl::InlinedVector<Held, 2> held_;
  absl::Duration interval_;
  bool reading_ = false;
};

// One pass's reads. When it is destroyed, the subscription holds exactly what was read since the
// last StartOver, and is woken if any of that has changed since.
class Reader {
 public:
  enum class Misses : uint8_t {
    kHinted,     // A listing's word is enough.
    kConfirmed,  // A point read has agreed, at some time.
    kRecent,     // Like kFresh, but a slow listing is shared with those who come just after it.
    kFresh,      // A read has agreed since this Reader was made.
  };

  Reader(std::shared_ptr<Observer> observer, Subscription& subscription, absl::Duration interval);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  // Reads a part of the resource itself. Empty means that it is not there; a failed read is an
  // error, never a miss. Blocks only if no snapshot can answer.
  absl::StatusOr<std::optional<Record>> Find(const Source& source, const Scope& scope,
                                             const Key& key);
  // Reads something that the resource depends on but does not write. A miss is always confirmed.
  absl::StatusOr<std::optional<Record>> FindOther(const Source& source, const Scope& scope,
                                                  const Key& key);
  // Likewise, where a listing's word for a miss is enough.
  absl::StatusOr<std::optional<Record>> Peek(const Source& source, const Scope& scope,
                                             const Key& key);
  // Like Find, for a part that the resource writes but that is not its alone.
  absl::StatusOr<std::optional<Record>> Refer(const Source& source, const Scope& scope,
                                              const Key& key);
  // Reads a complete listing. The resource is woken when anything in it changes.
  // `own` is false for a listing that the resource's writes do not change.
  absl::StatusOr<std::vector<Record>> All(const Source& source, const Scope& scope,
                                          bool own = true);

  // Likewise, for a caller that keeps only some, and so need not parse them all at once.
  absl::StatusOr<std::vector<ItemPtr>> AllAsText(const Source& source, const Scope& scope,
                                                 bool own);

  // Whether the resource may write what it finds.
  void SetManaging(bool managing) { managing_ = managing; }
  // Whether a resource that may write it has found this item as its own. It reads nothing.
  bool IsManaged(const Source& source, const Scope& scope, const Key& key) const;

  void StartOver(Misses misses);
  // Reads never block: what is not known yet is pending, and Observer::LoadWanted reads it.
  void Prefetch(bool prefetching = true) { prefetching_ = prefetching; }
  bool prefetching() const { return prefetching_; }
  // From here on, only reads that begin later count.
  void DistrustAll();
  // The resource was written, or may have been: what Find and All returned must be read again.
  void Wrote();

 private:
  // With the Observer's lock held.
  Subscription::Held& Hold(Slot& slot);
  absl::StatusOr<Slot*> Read(const Source& source, const Scope& scope, const Key* key, bool own,
                             Misses misses);
  absl::StatusOr<std::optional<Record>> Lookup(const Source& source, const Scope& scope,
                                               const Key& key, bool own, Misses misses);

  Observer& observer_;
  Subscription& subscription_;
  // Where each slot is in the subscription, once it holds too many to search.
  absl::flat_hash_map<const Slot*, size_t> places_;
  uint64_t began_ = 0;
  uint64_t read_after_ = 0;
  Misses misses_ = Misses::kConfirmed;
  bool prefetching_ = false;
  bool managing_ = false;
};

}  // namespace frugal::observe
