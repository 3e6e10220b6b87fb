// Reading: on demand, in bulk, and on behalf of a poll.
#include "provider/observe/observer.h"

#include <algorithm>
#include <thread>

#include "absl/strings/str_cat.h"
#include "provider/base/log.h"
#include "provider/base/status.h"
#include "provider/observe/reader.h"

namespace frugal::observe {
namespace {

// Each request takes the next page of every walk that is not done.
void WalkTogether(const Source& source, Api& api, std::vector<Walk>& walks, Purpose purpose,
                  const Clock& clock) {
  const absl::Duration longest = source.traits().longest_listing;
  const absl::Time deadline = clock.Now() + longest;
  while (true) {
    std::vector<Walk*> going;
    std::vector<PageRequest> requests;
    for (Walk& walk : walks) {
      if (walk.done()) continue;
      going.push_back(&walk);
      requests.push_back(walk.Next());
    }
    if (going.empty()) return;
    auto pages = Catching([&]() -> absl::StatusOr<std::vector<absl::StatusOr<Page>>> {
      if (clock.Now() < deadline) return source.ReadPages(api, requests, purpose);
      return absl::DeadlineExceededError(absl::StrCat("the listing did not end within ",
                                                      absl::FormatDuration(longest),
                                                      "; narrow it, or check how the API pages"));
    });
    for (size_t i = 0; i < going.size(); ++i) {
      going[i]->Take(pages.ok() ? std::move(pages->at(i)) : pages.status());
    }
  }
}

}  // namespace

Observer::Observer(std::shared_ptr<Api> api, Clock& clock, Executor* poller, std::string name)
    : api_(std::move(api)), clock_(clock), executor_(poller), name_(std::move(name)) {}

Slot& Observer::Want(const Source& source, const Scope& scope, const Key* key,
                     absl::Duration interval) {
  const absl::Time now = clock_.Now();
  CollectionPtr& collection = sources_[&source].by_scope[scope.id].collection;
  if (collection == nullptr)
    collection = std::make_shared<Collection>(source, scope, interval, now);
  collection->set_hint(scope.hint);
  Slot& slot = collection->Want(key, interval, now);
  Requeue(*collection);
  return slot;
}

const Failure* Observer::Load(Slot& slot, Freshness& freshness, bool prefetching) {
  Collection& collection = *slot.collection;
  bool listed = false;
  while (true) {
    const Failure* const failure = collection.FailureOf(slot);
    if (freshness.or_recently && collection.RecentlyMissed(slot, clock_.Now())) {
      freshness.confirmed_after = 0;
    }
    if (slot.Satisfies(freshness) && (failure == nullptr || !failure->lasting)) return nullptr;
    // The poller retries, once for everyone, unless this caller insists on a newer attempt.
    const bool nobody_will = retired_ && failure != nullptr && failure->retry_at <= clock_.Now();
    if (failure != nullptr && failure->last > freshness.read_after && !nobody_will) {
      slot.stalled = true;
      return failure;
    }
    if (prefetching) {
      if (slot.read == 0) sources_[&collection.source()].wanted.insert(collection.scope().id);
      return nullptr;
    }
    const bool listing_failed = failure != nullptr && failure != slot.failure.get();
    const bool list = listing_failed || !collection.has_point_reads(slot) ||
                      (!listed && collection.ListingServes(slot));
    if (slot.reading || (list && collection.walking())) {
      read_ended_.Wait(&mu_);
    } else if (list) {
      ListWithWanted(collection);
      listed = true;
    } else {
      ReadOne(slot, Purpose::kChange);
    }
  }
}

// Takes along other collections that are wanted, as far as one request holds them.
void Observer::ListWithWanted(Collection& collection) {
  SourceState& state = sources_[&collection.source()];
  std::vector<CollectionPtr> batch = {state.by_scope.at(collection.scope().id).collection};
  state.wanted.erase(collection.scope().id);
  for (auto it = state.wanted.begin();
       it != state.wanted.end() && std::ssize(batch) < collection.source().traits().batch;) {
    const CollectionPtr& other = state.by_scope.at(*it).collection;
    const std::vector<SlotPtr> unread = other->Unread();
    if (!other->walking() && !unread.empty() && other->ListingServes(*unread.front())) {
      batch.push_back(other);
      it = state.wanted.erase(it);
    } else {
      ++it;
    }
  }
  List(batch, Purpose::kChange);
}

bool Observer::LoadOneWanted() {
  const absl::MutexLock lock(mu_);
  for (auto& [source, state] : sources_) {
    if (state.wanted.empty()) continue;
    const CollectionPtr collection = state.by_scope.at(*state.wanted.begin()).collection;
    state.wanted.erase(state.wanted.begin());
    for (const SlotPtr& slot : collection->Unread()) {
      // A subscriber of our own keeps the slot in its collection while the lock is released.
      if (collection->Share(*slot) == nullptr) continue;
      const bool pinned = slot->subscribers.insert(nullptr).second;
      if (!pinned) continue;
      Freshness any;
      Load(*slot, any, /*prefetching=*/false);
      slot->subscribers.erase(nullptr);
      if (slot->subscribers.empty()) collection->Drop(*slot);
    }
    return true;
  }
  return false;
}

bool Observer::LoadWanted(int threads) {
  size_t wanted = 0;
  {
    const absl::MutexLock lock(mu_);
    for (const auto& [source, state] : sources_) wanted += state.wanted.size();
  }
  const auto load = [this] {
    while (LoadOneWanted()) {
    }
  };
  std::vector<std::jthread> others;
  for (size_t i = 1; i < std::min<size_t>(threads, wanted); ++i) others.emplace_back(load);
  load();
  return wanted > 0;
}

void Observer::List(const std::vector<CollectionPtr>& batch, Purpose purpose) {
  const Source& source = batch.front()->source();
  const Moment began = Stamp();
  std::vector<Walk> walks;
  walks.reserve(batch.size());
  for (const CollectionPtr& collection : batch) walks.push_back(collection->BeginWalk());
  mu_.unlock();
  WalkTogether(source, *api_, walks, purpose, clock_);
  mu_.lock();
  std::vector<Slot*> changed;
  for (size_t i = 0; i < batch.size(); ++i) {
    // A command that reads once reports the error itself.
    if (!walks[i].status().ok() && executor_ != nullptr) {
      LogInfo("Cannot list a collection", {{"config", name_},
                                           {"source", source.traits().name},
                                           {"scope", batch[i]->scope().id},
                                           {"error", walks[i].status().message()}});
    }
    batch[i]->EndWalk(walks[i], began, clock_.Now(), changed);
    Requeue(*batch[i]);
  }
  Publish(changed);
}

void Observer::ReadOne(Slot& slot, Purpose purpose) {
  Collection& collection = *slot.collection;
  const Source& source = collection.source();
  const Scope scope = collection.scope();
  const Key key = slot.key;
  const std::string etag = slot.etag;
  const bool known_missing = slot.confirmed > slot.distrusted && purpose == Purpose::kPoll;
  const Moment began = Stamp();
  collection.CountPointRead(slot);
  slot.reading = true;
  mu_.unlock();
  absl::StatusOr<PointRead> result = Catching([&]() -> absl::StatusOr<PointRead> {
    ASSIGN_OR_RETURN(PointRead read, source.ReadOne(*api_, scope, key, etag, purpose));
    if (!read.unchanged && !read.item && !known_missing)
      RETURN_IF_ERROR(source.CheckReadable(*api_, scope, purpose));
    return read;
  });
  mu_.lock();
  slot.reading = false;
  std::vector<Slot*> changed;
  if (collection.Share(slot) != nullptr) {
    collection.EndPointRead(slot, std::move(result), began, clock_.Now(), changed);
    Requeue(collection);
  }
  Publish(changed);
}

void Observer::Publish(const std::vector<Slot*>& changed) {
  for (const Slot* slot : changed) {
    for (Subscription* subscription : slot->subscribers) {
      if (subscription != nullptr) subscription->Changed();
    }
  }
  read_ended_.SignalAll();
}

void Observer::Prompt(const Source& source, std::string_view scope_id, const Key* key) {
  if (scope_id.empty()) return PromptUnder(source, "", key);
  const absl::MutexLock lock(mu_);
  const auto& by_scope = sources_[&source].by_scope;
  if (const auto found = by_scope.find(scope_id); found != by_scope.end()) {
    found->second.collection->Prompt(key, Stamp());
    Requeue(*found->second.collection);
  }
}

void Observer::PromptUnder(const Source& source, std::string_view prefix, const Key* key) {
  const absl::MutexLock lock(mu_);
  for (const auto& [id, tracked] : sources_[&source].by_scope) {
    if (!id.starts_with(prefix)) continue;
    tracked.collection->Prompt(key, Stamp());
    Requeue(*tracked.collection);
  }
}

void Observer::Retire() {
  const absl::MutexLock lock(mu_);
  retired_ = true;
}

Observer::Stats Observer::stats() const {
  const absl::MutexLock lock(mu_);
  const absl::Time now = clock_.Now();
  Stats stats{.stretched = now < stretched_until_};
  for (const auto& [source, state] : sources_) {
    for (const auto& [id, tracked] : state.by_scope) {
      const Collection& collection = *tracked.collection;
      if (collection.unused()) continue;
      stats.oldest_snapshot = std::max(stats.oldest_snapshot, now - collection.refreshed_at());
      stats.longest_gap = std::max(stats.longest_gap, collection.last_gap());
    }
  }
  return stats;
}

}  // namespace frugal::observe
