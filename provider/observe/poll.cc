// The Observer's poll schedule: which collections are refreshed next, and how.
#include <algorithm>
#include <thread>

#include "provider/base/metrics.h"
#include "provider/observe/observer.h"
#include "provider/observe/reader.h"

namespace frugal::observe {
namespace {

const Counters kRefreshes("frugal_collection_refreshes_total", "Polls of one collection.");

// An event goes before the polls that are overdue, unless they are this late.
constexpr absl::Duration kHeadStart = absl::Minutes(10);

absl::Duration ShortestInterval(const Collection& collection) {
  absl::Duration shortest = absl::InfiniteDuration();
  for (const auto& [handle, slot] : collection.slots()) {
    for (const Subscription* subscription : slot->subscribers) {
      if (subscription != nullptr) shortest = std::min(shortest, subscription->interval());
    }
  }
  return shortest == absl::InfiniteDuration() ? collection.interval() : shortest;
}

}  // namespace

class Observer::Poller : public Executor::Task {
 public:
  Poller(std::weak_ptr<Observer> observer, size_t index)
      : observer_(std::move(observer)), index_(index) {}
  void Run() override {
    if (const auto observer = observer_.lock()) observer->Poll(index_);
  }

 private:
  std::weak_ptr<Observer> observer_;
  size_t index_;
};

void Observer::Requeue(const Collection& collection) {
  SourceState& state = sources_[&collection.source()];
  const std::string& id = collection.scope().id;
  const auto found = state.by_scope.find(id);
  if (found == state.by_scope.end() || found->second.collection.get() != &collection) return;
  Tracked& tracked = found->second;
  bool first = false;
  for (const PollType type : {kFullPoll, kPartialPoll}) {
    const absl::Time due = tracked.polling ? absl::InfiniteFuture() : collection.Due(type);
    if (due == tracked.queued_for[type]) continue;
    auto& queue = state.by_due[type];
    queue.erase({std::exchange(tracked.queued_for[type], due), id});
    if (due == absl::InfiniteFuture()) continue;
    queue.emplace(due, id);
    first = first || queue.begin()->second == id;
  }
  if (first) ArmPoller();
}

void Observer::Round::Admit(absl::Time now, absl::Duration interval) {
  latest = now;
  if (now - began <= interval * (1 - kLeastJitter)) return;
  began = now;
  share = absl::ToDoubleSeconds(Jitter(absl::Seconds(1)));
}

absl::Time Observer::DueInRound(const Collection& collection, PollType type) const {
  const bool joins = type == kFullPoll && collection.RipeAt(round_.latest);
  return joins ? std::min(collection.Due(type), round_.latest) : collection.Due(type);
}

// Among those that the quota lets start soonest, the one that has waited longest.
Observer::Turn Observer::NextPoll() {
  const absl::Time now = clock_.Now();
  Turn next;
  absl::Time next_rank = absl::InfiniteFuture();
  for (auto& [source, state] : sources_) {
    for (const PollType type : {kFullPoll, kPartialPoll}) {
      if (state.by_due[type].empty()) continue;
      const Collection& first = *state.by_scope.at(state.by_due[type].begin()->second).collection;
      const absl::Time due = DueInRound(first, type);
      const absl::Time allowed = type == kFullPoll ? source->NextPollAllowed(*api_) : due;
      const absl::Duration interval = first.interval();
      if (allowed > due + interval / 10) {
        // Long enough to span the burst that each new quota window allows.
        stretched_until_ = std::max(stretched_until_, allowed + 20 * interval);
      }
      const absl::Time when = std::max({now, due, allowed});
      const absl::Time rank = type == kFullPoll ? due : due - kHeadStart;
      if (std::pair(when, rank) < std::pair(next.when, next_rank)) {
        next = {when, &state, type};
        next_rank = rank;
      }
    }
  }
  return next;
}

void Observer::ArmPoller() {
  if (executor_ == nullptr || retired_) return;
  const auto index =
      static_cast<size_t>(std::ranges::find(poller_busy_, false) - poller_busy_.begin());
  if (index == pollers_.size()) return;
  if (pollers_[index] == nullptr)
    pollers_[index] = std::make_shared<Poller>(weak_from_this(), index);
  executor_->Schedule(pollers_[index], name_, NextPoll().when);
}

// The collection that is due, and others that are nearly due if one request can read them all.
// They then fall due together, so batches fill up and stay full.
std::vector<Observer::CollectionPtr> Observer::TakeDue(const Turn& turn, absl::Time now) {
  SourceState& state = *turn.state;
  std::vector<CollectionPtr> batch;
  while (!state.by_due[turn.type].empty()) {
    const std::string id = state.by_due[turn.type].begin()->second;
    Tracked& tracked = state.by_scope.at(id);
    const CollectionPtr collection = tracked.collection;
    const bool early = !batch.empty() && turn.type == kFullPoll;
    const absl::Time due = DueInRound(*collection, turn.type);
    if (due > (early ? now + collection->interval() / 2 : now)) break;
    tracked.polling = true;
    Requeue(*collection);
    if (collection->unused() && !collection->walking()) {
      state.wanted.erase(id);
      state.by_scope.erase(id);
      continue;
    }
    if (turn.type == kFullPoll) round_.Admit(now, collection->interval());
    batch.push_back(collection);
    if (std::ssize(batch) == collection->source().traits().batch) break;
  }
  return batch;
}

void Observer::Poll(size_t poller) {
  const absl::MutexLock lock(mu_);
  const Turn turn = NextPoll();
  const absl::Time now = clock_.Now();
  if (turn.when <= now && !retired_) {
    const std::vector<CollectionPtr> batch = TakeDue(turn, now);
    poller_busy_[poller] = true;
    ArmPoller();
    Refresh(batch, turn.type);
    poller_busy_[poller] = false;
    for (const CollectionPtr& collection : batch) {
      turn.state->by_scope.at(collection->scope().id).polling = false;
      Requeue(*collection);
    }
  }
  ArmPoller();
}

void Observer::PollOnce(int threads) {
  std::vector<std::vector<CollectionPtr>> batches;
  {
    const absl::MutexLock lock(mu_);
    for (const auto& [source, state] : sources_) {
      int taken = 0;
      for (const auto& [id, tracked] : state.by_scope) {
        if (tracked.collection->unused()) continue;
        if (taken++ % source->traits().batch == 0) batches.emplace_back();
        batches.back().push_back(tracked.collection);
      }
    }
  }
  size_t next = 0;
  std::vector<std::jthread> workers;
  for (int i = 0; i < threads; ++i) {
    workers.emplace_back([&] {
      const absl::MutexLock lock(mu_);
      while (next < batches.size()) Refresh(batches[next++], kFullPoll);
    });
  }
}

void Observer::Refresh(const std::vector<CollectionPtr>& batch, PollType type) {
  while (std::ranges::any_of(batch, &Collection::walking)) read_ended_.Wait(&mu_);
  const Moment began = Stamp();
  std::vector<CollectionPtr> to_list;
  std::vector<SlotPtr> due;
  for (const CollectionPtr& collection : batch) {
    if (type == kFullPoll && collection->interval_in_doubt())
      collection->set_interval(ShortestInterval(*collection));
    std::vector<SlotPtr> slots = collection->BeginPoll(began.time, type, round_.share);
    if (collection->ListingIsCheaper(slots, type)) to_list.push_back(collection);
    due.insert(due.end(), std::move_iterator(slots.begin()), std::move_iterator(slots.end()));
  }
  if (!to_list.empty()) List(to_list, Purpose::kPoll);
  // Whatever the listing left open, or everything if there was none.
  std::erase_if(due, [&](const SlotPtr& slot) {
    return slot->read >= began.order && slot->failure == nullptr;
  });
  std::ranges::stable_sort(due, InKeyOrder);
  for (const CollectionPtr& collection : batch) collection->Ration(due);
  for (const SlotPtr& slot : due) {
    const Collection& collection = *slot->collection;
    while (slot->reading) read_ended_.Wait(&mu_);
    const bool listing_failed = collection.FailureOf(*slot) != slot->failure.get();
    const bool open = slot->read < began.order || slot->failure != nullptr;
    if (open && !listing_failed && collection.Share(*slot) != nullptr &&
        collection.has_point_reads(*slot)) {
      ReadOne(*slot, Purpose::kPoll);
    }
  }
  if (type != kFullPoll) return;
  for (const CollectionPtr& collection : batch) {
    collection->EndPoll(began.time);
    kRefreshes.Add({{"source", std::string(collection->source().traits().name)}});
  }
}

}  // namespace frugal::observe
