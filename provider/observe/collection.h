// What is known about one collection, and the rules for changing it. Pure, and not thread-safe:
// the Observer holds the lock and does the I/O.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "provider/observe/listing.h"
#include "provider/observe/source.h"

namespace frugal::observe {

class Collection;
class Subscription;

// Counts up with each read that begins and each write that ends, so that no two ever tie.
using Order = uint64_t;

struct Moment {
  Order order = 0;
  absl::Time time = absl::InfinitePast();
};

// A run of failed reads.
struct Failure {
  absl::Status status;
  int count = 0;
  Moment first;
  Order last = 0;
  absl::Time retry_at;
  bool lasting = false;  // Long enough for resources to report it.
};

// How good an answer must be.
struct Freshness {
  // From a read that began after this.
  Order read_after = 0;
  // If set, a miss must have been confirmed by a read that began after this.
  std::optional<Order> confirmed_after;
  // Or else by Collection::RecentlyMissed.
  bool or_recently = false;
};

// The state of one key that somebody wants.
struct Slot {
  bool Satisfies(const Freshness& freshness) const {
    if (read <= distrusted || read <= freshness.read_after) return false;
    return item != nullptr || !freshness.confirmed_after || confirmed > *freshness.confirmed_after;
  }

  Collection* collection = nullptr;
  Key key;
  ItemPtr item;
  Order read = 0;        // The read that `item` came from.
  Order distrusted = 0;  // Reads that began before this do not count.
  Order confirmed = 0;   // The read that confirmed a miss.
  uint32_t version = 0;  // Moves when its subscribers should look again.
  int managers = 0;      // Subscribers that write the item.
  bool reading = false;
  bool stalled = false;  // A subscriber was told of a failure, and waits for its end.
  bool prompted = false;
  bool missed_twice = false;  // By listings, where there are no point reads.
  std::string etag;
  std::unique_ptr<Failure> failure;
  absl::flat_hash_set<Subscription*> subscribers;
};

using SlotPtr = std::shared_ptr<Slot>;
// So that the order of point reads does not depend on a hash table's.
bool InKeyOrder(const SlotPtr& a, const SlotPtr& b);

enum PollType : uint8_t {
  kFullPoll,
  kPartialPoll,  // Just what an event has prompted, or has failed. It does not wait for quota.
};

class Collection {
 public:
  Collection(const Source& source, Scope scope, absl::Duration interval, absl::Time now);

  const Source& source() const { return source_; }
  const Scope& scope() const { return scope_; }
  void set_hint(const std::string& hint) { scope_.hint = hint; }
  bool unused() const { return slots_.empty(); }

  // The slot for `key`, or for the collection as a whole if `key` is null. A new one is answered
  // from the last listing, if that is no older than `interval` and no write has outdated it.
  Slot& Want(const Key* key, absl::Duration interval, absl::Time now);
  void Drop(const Slot& slot);
  bool IsManaged(const Key& key) const;
  SlotPtr Share(const Slot& slot) const;
  std::vector<ItemPtr> Items() const { return listing_->Items(); }
  const Failure* FailureOf(const Slot& slot) const;

  // We wrote this item: only later reads count.
  void Distrust(Slot& slot, Moment written);
  // An event says that `key`, or anything if null, may have changed.
  void Prompt(const Key* key, Moment now);

  // Reading on demand.
  bool ListingServes(const Slot& slot) const;
  // The last two listings lacked it, and the later is not much older than a new one would be by its
  // end. Where only a listing can confirm a miss, one for each of n creates would read n^2 items.
  bool RecentlyMissed(const Slot& slot, absl::Time now) const;
  std::vector<SlotPtr> Unread() const;

  // Polling. BeginPoll returns the slots to refresh, and moves a full poll's due time on by `share`
  // of the interval.
  absl::Time Due(PollType type) const;
  // A full poll might have been due by then, had its jitter been different.
  bool RipeAt(absl::Time time) const;
  std::vector<SlotPtr> BeginPoll(absl::Time now, PollType type, double share);
  bool ListingIsCheaper(const std::vector<SlotPtr>& slots, PollType type) const;
  // While the listing is down, a poll reads only those that have waited longest, so that it is soon
  // tried again. Takes the others out of `slots`.
  void Ration(std::vector<SlotPtr>& slots);
  absl::Duration interval() const { return interval_; }
  // Whether the shortest interval of its subscribers may no longer be `interval`.
  bool interval_in_doubt() const { return interval_in_doubt_; }
  void DoubtInterval() { interval_in_doubt_ = true; }
  void set_interval(absl::Duration interval) {
    interval_ = interval;
    interval_in_doubt_ = false;
  }
  const absl::flat_hash_map<std::string, SlotPtr>& slots() const { return slots_; }
  absl::Duration last_gap() const { return last_gap_; }
  absl::Time refreshed_at() const { return refreshed_at_; }
  void EndPoll(absl::Time began);

  // Results. Slots whose subscribers should look again are added to `changed`.
  Walk BeginWalk();
  void EndWalk(const Walk& walk, Moment began, absl::Time now, std::vector<Slot*>& changed);
  void EndPointRead(Slot& slot, absl::StatusOr<PointRead> result, Moment began, absl::Time now,
                    std::vector<Slot*>& changed);
  void CountPointRead(const Slot& slot);
  bool walking() const { return walking_; }
  bool has_point_reads(const Slot& slot) const;

 private:
  bool IsWhole(const Slot& slot) const { return &slot == whole_; }
  bool WrittenSince(const Key& key, const ItemPtr& item, Moment moment) const;
  void ApplyListing(Slot& slot, std::vector<Slot*>& changed);
  void ApplyToNamesakes(const Slot& slot, const ItemPtr& before, std::vector<Slot*>& changed);
  bool Fail(std::unique_ptr<Failure>& failure, const absl::Status& status, Moment began,
            absl::Time now) const;
  void RememberWrite(const Key& key, const ItemPtr& item, Moment written);

  const Source& source_;
  Scope scope_;
  absl::flat_hash_map<std::string, SlotPtr> slots_;  // By handle.
  std::shared_ptr<const WantedKeys> wanted_;         // Of `slots_`; null once they have changed.
  Slot* whole_ = nullptr;
  int unread_ = 0;
  int listed_only_ = 0;

  std::shared_ptr<const Listing> listing_;
  Moment listed_;
  absl::Time recent_until_ = absl::InfinitePast();
  size_t whole_digest_ = 0;
  std::optional<int> total_pages_;
  bool walking_ = false;
  bool etags_valid_ = false;
  bool listing_denied_ = false;
  bool listing_down_ = false;  // It failed otherwise, and each poll tries it again.
  bool rationed_ = false;
  bool all_prompted_ = false;
  std::unique_ptr<Failure> failure_;
  // Requests spent on point reads of new keys. Once they add up to a listing, we list.
  int spent_on_new_keys_ = 0;
  // Recent writes by handle, for keys that come to be wanted after them.
  absl::flat_hash_map<std::string, Moment> written_;

  absl::Duration interval_;
  bool interval_in_doubt_ = false;
  absl::Duration last_gap_;
  absl::Time polled_at_;
  absl::Time refreshed_at_;
  absl::Time next_poll_;
  absl::Time next_partial_poll_ = absl::InfiniteFuture();
  absl::Time next_plain_read_;
};

}  // namespace frugal::observe
