#include "provider/observe/reader.h"

#include <algorithm>
#include <utility>

#include "absl/strings/cord.h"
#include "provider/base/status.h"
#include "provider/observe/observer.h"

namespace frugal::observe {
namespace {

constexpr std::string_view kRetriedPayload = "frugal.crossplane.io/retried-by-observer";
constexpr std::string_view kPending = "pending";

absl::Status Retried(absl::Status status, bool lasting) {
  status.SetPayload(kRetriedPayload, absl::Cord(lasting ? "lasting" : kPending));
  return status;
}

}  // namespace

absl::StatusOr<Record> Record::Of(const Item& item) {
  ASSIGN_OR_RETURN(json::object fields, ParseJsonObject(item.fields));
  return Record{.id = item.id, .name = item.name, .fields = std::move(fields)};
}

bool IsRetriedByObserver(const absl::Status& status) {
  return status.GetPayload(kRetriedPayload).has_value();
}

bool IsPending(const absl::Status& status) {
  return status.GetPayload(kRetriedPayload) == kPending;
}

void Subscription::Clear() {
  if (observer_ == nullptr) return;
  {
    const absl::MutexLock lock(observer_->mu_);
    for (const Held& held : held_) Release(held);
  }
  held_.clear();
  observer_ = nullptr;
}

void Subscription::Release(const Held& held) {
  held.slot->subscribers.erase(this);
  if (held.manages) --held.slot->managers;
  held.slot->collection->DoubtInterval();
  if (held.slot->subscribers.empty()) held.slot->collection->Drop(*held.slot);
}

// A pass under way compares versions when it ends, so that its own reads do not wake it.
void Subscription::Changed() {
  if (!reading_) wake_();
}

Reader::Reader(std::shared_ptr<Observer> observer, Subscription& subscription,
               absl::Duration interval)
    : observer_(*observer), subscription_(subscription) {
  if (subscription.observer_ != observer) {
    subscription.Clear();
    subscription.observer_ = std::move(observer);
  }
  const absl::MutexLock lock(observer_.mu_);
  subscription.interval_ = interval;
  subscription.reading_ = true;
  began_ = observer_.order_;
  StartOver(misses_);
}

Reader::~Reader() {
  const absl::MutexLock lock(observer_.mu_);
  subscription_.reading_ = prefetching_;  // The real pass is still to come.
  bool outdated = false;
  auto& all = subscription_.held_;
  for (const Subscription::Held& held : all) {
    if (held.current) {
      outdated = outdated || held.version != held.slot->version;
    } else {
      subscription_.Release(held);
    }
  }
  all.erase(std::ranges::remove(all, false, &Subscription::Held::current).begin(), all.end());
  all.shrink_to_fit();
  if (outdated) subscription_.Changed();
}

void Reader::StartOver(Misses misses) {
  misses_ = misses;
  for (Subscription::Held& held : subscription_.held_) held.current = held.own = false;
}

bool Reader::IsManaged(const Source& source, const Scope& scope, const Key& key) const {
  const absl::MutexLock lock(observer_.mu_);
  const auto& by_scope = observer_.sources_[&source].by_scope;
  const auto found = by_scope.find(scope.id);
  return found != by_scope.end() && found->second.collection->IsManaged(key);
}

void Reader::DistrustAll() {
  const absl::MutexLock lock(observer_.mu_);
  read_after_ = observer_.Stamp().order;
}

void Reader::Wrote() {
  const absl::MutexLock lock(observer_.mu_);
  const Moment now = observer_.Stamp();
  for (const Subscription::Held& held : subscription_.held_) {
    if (held.own) held.slot->collection->Distrust(*held.slot, now);
  }
}

Subscription::Held& Reader::Hold(Slot& slot) {
  constexpr size_t kMostSearched = 16;
  auto& all = subscription_.held_;
  if (slot.subscribers.insert(&subscription_).second) return all.emplace_back(&slot);
  if (all.size() <= kMostSearched) return *std::ranges::find(all, &slot, &Subscription::Held::slot);
  for (size_t i = places_.size(); i < all.size(); ++i) places_[all[i].slot] = i;
  return all[places_.at(&slot)];
}

absl::StatusOr<Slot*> Reader::Read(const Source& source, const Scope& scope, const Key* key,
                                   bool own, Misses misses) {
  observer_.mu_.AssertHeld();
  Slot& slot = observer_.Want(source, scope, key, subscription_.interval_);
  Subscription::Held& held = Hold(slot);

  Freshness freshness{.read_after = read_after_, .or_recently = misses == Misses::kRecent};
  if (misses >= Misses::kRecent) {
    freshness.confirmed_after = began_;
  } else if (misses == Misses::kConfirmed) {
    freshness.confirmed_after = 0;
  }
  const Failure* const failure = observer_.Load(slot, freshness, prefetching_);

  const bool manages = managing_ && (own || held.own);
  slot.managers += static_cast<int>(manages) - static_cast<int>(held.manages);
  held = {.slot = &slot,
          .version = slot.version,
          .own = held.own || own,
          .current = true,
          .manages = manages};
  if (failure != nullptr) {
    // A collection that is not found has usually lost its parent; the next look checks that.
    if (absl::IsNotFound(failure->status)) {
      read_after_ = std::max(read_after_, failure->first.order - 1);
    }
    if (observer_.executor_ == nullptr || observer_.retired_) return failure->status;
    return Retried(failure->status, failure->lasting);
  }
  if (!slot.Satisfies(freshness)) return Retried(absl::UnavailableError("not read yet"), false);
  return &slot;
}

absl::StatusOr<std::optional<Record>> Reader::Lookup(const Source& source, const Scope& scope,
                                                     const Key& key, bool own, Misses misses) {
  ItemPtr item;
  {
    const absl::MutexLock lock(observer_.mu_);
    ASSIGN_OR_RETURN(const Slot* slot, Read(source, scope, &key, own, misses));
    item = slot->item;
  }
  if (item == nullptr) return std::nullopt;
  return Record::Of(*item);
}

absl::StatusOr<std::optional<Record>> Reader::Find(const Source& source, const Scope& scope,
                                                   const Key& key) {
  return Lookup(source, scope, key, /*own=*/true, misses_);
}

absl::StatusOr<std::optional<Record>> Reader::FindOther(const Source& source, const Scope& scope,
                                                        const Key& key) {
  return Lookup(source, scope, key, /*own=*/false, std::max(misses_, Misses::kConfirmed));
}

absl::StatusOr<std::optional<Record>> Reader::Refer(const Source& source, const Scope& scope,
                                                    const Key& key) {
  const bool managing = std::exchange(managing_, false);
  absl::StatusOr<std::optional<Record>> record = Find(source, scope, key);
  managing_ = managing;
  return record;
}

absl::StatusOr<std::optional<Record>> Reader::Peek(const Source& source, const Scope& scope,
                                                   const Key& key) {
  return Lookup(source, scope, key, /*own=*/false, Misses::kHinted);
}

absl::StatusOr<std::vector<ItemPtr>> Reader::AllAsText(const Source& source, const Scope& scope,
                                                       bool own) {
  const absl::MutexLock lock(observer_.mu_);
  ASSIGN_OR_RETURN(const Slot* slot, Read(source, scope, nullptr, own, misses_));
  return slot->collection->Items();
}

absl::StatusOr<std::vector<Record>> Reader::All(const Source& source, const Scope& scope,
                                                bool own) {
  ASSIGN_OR_RETURN(const std::vector<ItemPtr> items, AllAsText(source, scope, own));
  std::vector<Record> records;
  records.reserve(items.size());
  for (const ItemPtr& item : items) {
    ASSIGN_OR_RETURN(records.emplace_back(), Record::Of(*item));
  }
  return records;
}

}  // namespace frugal::observe
