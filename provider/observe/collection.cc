#include "provider/observe/collection.h"

#include <algorithm>
#include <array>
#include <utility>

#include "provider/base/clock.h"
#include "provider/base/status.h"

namespace frugal::observe {
namespace {

constexpr std::string_view kWholeHandle = "*";
// An ETag has been seen to outlive a change, so everything is read plainly this often.
constexpr absl::Duration kPlainReadInterval = absl::Hours(1);
// Events come in bursts; this gathers one burst into one refresh.
constexpr absl::Duration kPromptDelay = absl::Milliseconds(100);
// How long a passing fault is kept from the resources, at most.
constexpr absl::Duration kPatience = absl::Seconds(30);

// So a stream of creates spends a quarter of its time listing.
constexpr int kRecentForWalks = 3;
// So that a fast server is not asked for more pages a second as its collection grows.
constexpr absl::Duration kRecentForPage = absl::Milliseconds(500);

std::string SlotHandle(const Key* key) {
  if (key == nullptr) return std::string(kWholeHandle);
  return key->listed_only ? "!" + Handle(*key) : Handle(*key);
}

bool Same(const ItemPtr& a, const ItemPtr& b) { return a == b || (a && b && *a == *b); }

bool Matches(const Key& key, const ItemPtr& item) {
  return item != nullptr && (key.id.empty() ? key.name == item->name : key.id == item->id);
}

std::vector<std::string> HandlesOf(const ItemPtr& item) {
  if (item == nullptr) return {};
  if (item->id.empty()) return {NameHandle(item->name)};
  return {NameHandle(item->name), IdHandle(item->id)};
}

void Notify(Slot& slot, std::vector<Slot*>& changed) {
  ++slot.version;
  slot.stalled = false;
  changed.push_back(&slot);
}

}  // namespace

bool InKeyOrder(const SlotPtr& a, const SlotPtr& b) {
  return std::tie(a->key.id, a->key.name) < std::tie(b->key.id, b->key.name);
}

Collection::Collection(const Source& source, Scope scope, absl::Duration interval, absl::Time now)
    : source_(source),
      scope_(std::move(scope)),
      interval_(interval),
      last_gap_(interval),
      polled_at_(now),
      refreshed_at_(now),
      next_poll_(now + Jitter(interval)),
      next_plain_read_(now + Jitter(kPlainReadInterval)) {}

Slot& Collection::Want(const Key* key, absl::Duration interval, absl::Time now) {
  if (interval != interval_) interval_in_doubt_ = true;
  if (interval < interval_) {
    interval_ = interval;
    next_poll_ = std::min(next_poll_, polled_at_ + Jitter(interval));
  }
  SlotPtr& slot = slots_[SlotHandle(key)];
  if (slot == nullptr) {
    slot = std::make_shared<Slot>();
    slot->collection = this;
    ++unread_;
    wanted_ = nullptr;
    if (key == nullptr) {
      whole_ = slot.get();
    } else {
      slot->key = *key;
      listed_only_ += key->listed_only ? 1 : 0;
    }
    const bool usable = listing_ != nullptr && now - listed_.time <= interval;
    if (usable &&
        (key != nullptr ? !WrittenSince(*key, listing_->Find(*key), listed_) : written_.empty())) {
      std::vector<Slot*> nobody_yet;
      ApplyListing(*slot, nobody_yet);
      // What it was given is already this old, so its first poll must not come any later.
      next_poll_ = std::min(next_poll_, listed_.time + interval);
    } else if (const auto write = written_.find(key != nullptr ? Handle(*key) : "");
               write != written_.end()) {
      slot->distrusted = write->second.order;
    }
  }
  return *slot;
}

void Collection::Drop(const Slot& slot) {
  if (slot.key.listed_only) --listed_only_;
  if (slot.read == 0) --unread_;
  const std::string handle = SlotHandle(IsWhole(slot) ? nullptr : &slot.key);
  if (IsWhole(slot)) whole_ = nullptr;
  slots_.erase(handle);
  wanted_ = nullptr;
}

bool Collection::IsManaged(const Key& key) const {
  return std::ranges::any_of(std::array{IdHandle(key.id), NameHandle(key.name)},
                             [&](const std::string& handle) {
                               const auto slot = slots_.find(handle);
                               return slot != slots_.end() && slot->second->managers > 0;
                             });
}

SlotPtr Collection::Share(const Slot& slot) const {
  const auto found = slots_.find(SlotHandle(IsWhole(slot) ? nullptr : &slot.key));
  return found != slots_.end() && found->second.get() == &slot ? found->second : nullptr;
}

const Failure* Collection::FailureOf(const Slot& slot) const {
  return failure_ != nullptr ? failure_.get() : slot.failure.get();
}

bool Collection::has_point_reads(const Slot& slot) const {
  return source_.traits().point_cost > 0 && !IsWhole(slot) && !slot.key.listed_only;
}

// True if a read that began at `moment` may not show our last write of this item.
bool Collection::WrittenSince(const Key& key, const ItemPtr& item, Moment moment) const {
  if (written_.empty()) return false;
  std::vector<std::string> handles = HandlesOf(item);
  handles.push_back(Handle(key));
  handles.push_back(NameHandle(key.name));
  return std::ranges::any_of(handles, [&](const std::string& handle) {
    const auto write = written_.find(handle);
    return write != written_.end() &&
           (write->second.order > moment.order ||
            write->second.time + source_.traits().read_lag > moment.time);
  });
}

void Collection::RememberWrite(const Key& key, const ItemPtr& item, Moment written) {
  if (!key.id.empty()) written_[IdHandle(key.id)] = written;
  written_[NameHandle(key.name)] = written;
  for (const std::string& handle : HandlesOf(item)) written_[handle] = written;
}

void Collection::Distrust(Slot& slot, Moment written) {
  slot.distrusted = written.order;
  slot.etag.clear();
  etags_valid_ = false;
  RememberWrite(slot.key, slot.item, written);
}

void Collection::Prompt(const Key* key, Moment now) {
  const absl::Time soon = now.time + kPromptDelay;
  if (key == nullptr) {
    all_prompted_ = true;
    next_partial_poll_ = std::min(next_partial_poll_, soon);
    return;
  }
  RememberWrite(*key, nullptr, now);
  for (const std::string& handle :
       {IdHandle(key->id), NameHandle(key->name), std::string(kWholeHandle)}) {
    if (const auto slot = slots_.find(handle); slot != slots_.end()) {
      slot->second->prompted = true;
      next_partial_poll_ = std::min(next_partial_poll_, soon);
    }
  }
}

bool Collection::ListingServes(const Slot& slot) const {
  if (!has_point_reads(slot)) return true;
  if (listing_denied_ || listing_down_ || slot.read != 0) return false;
  if (slots_.size() < source_.traits().fewest_to_list) return false;
  if (WrittenSince(slot.key, nullptr, listed_)) return false;
  return (unread_ * source_.traits().point_cost) + spent_on_new_keys_ >= total_pages_.value_or(1);
}

bool Collection::RecentlyMissed(const Slot& slot, absl::Time now) const {
  return slot.missed_twice && slot.confirmed == listed_.order && now < recent_until_;
}

void Collection::CountPointRead(const Slot& slot) {
  if (slot.read == 0 && !WrittenSince(slot.key, nullptr, listed_)) {
    spent_on_new_keys_ += source_.traits().point_cost;
  }
}

std::vector<SlotPtr> Collection::Unread() const {
  std::vector<SlotPtr> unread;
  if (unread_ == 0) return unread;
  for (const auto& [handle, slot] : slots_) {
    if (slot->read == 0) unread.push_back(slot);
  }
  std::ranges::sort(unread, InKeyOrder);
  return unread;
}

absl::Time Collection::Due(PollType type) const {
  if (failure_ != nullptr) return type == kFullPoll ? failure_->retry_at : absl::InfiniteFuture();
  return type == kFullPoll ? next_poll_ : next_partial_poll_;
}

bool Collection::RipeAt(absl::Time time) const {
  return failure_ == nullptr && time >= polled_at_ + interval_ * kLeastJitter;
}

std::vector<SlotPtr> Collection::BeginPoll(absl::Time now, PollType type, double share) {
  const bool full = type == kFullPoll;
  const bool all = std::exchange(all_prompted_, false) || full;
  if (full) {
    last_gap_ = now - std::exchange(polled_at_, now);
    next_poll_ = now + interval_ * share;
  }
  if (full && now >= next_plain_read_) {
    next_plain_read_ = now + Jitter(std::max(kPlainReadInterval, 10 * interval_));
    etags_valid_ = false;
    listing_denied_ = false;
    for (const auto& [handle, slot] : slots_) slot->etag.clear();
  }
  // A listing too old to answer new keys has no use for the writes that came after it.
  absl::erase_if(written_, [&](const auto& write) {
    const absl::Time visible = write.second.time + source_.traits().read_lag;
    return visible < listed_.time || (visible < now && listing_ == nullptr);
  });
  if (now - listed_.time > 2 * std::max(interval_, last_gap_) && whole_ == nullptr) {
    listing_ = nullptr;
  }

  next_partial_poll_ = absl::InfiniteFuture();
  std::vector<SlotPtr> due;
  if (all) due.reserve(slots_.size());
  for (const auto& [handle, slot] : slots_) {
    const bool retry = slot->failure != nullptr && slot->failure->retry_at <= now;
    if (slot->failure != nullptr && !retry) {
      next_partial_poll_ = std::min(next_partial_poll_, slot->failure->retry_at);
    } else if (std::exchange(slot->prompted, false) || retry || all) {
      due.push_back(slot);
    }
  }
  return due;
}

void Collection::EndPoll(absl::Time began) {
  if (!std::exchange(rationed_, false) && failure_ == nullptr) refreshed_at_ = began;
}

void Collection::Ration(std::vector<SlotPtr>& slots) {
  constexpr int kMostReads = 50;
  if (!listing_down_) return;
  std::ranges::stable_sort(slots, {}, &Slot::read);
  int taken = 0;
  std::erase_if(slots, [&](const SlotPtr& slot) {
    return slot->collection == this && slot->failure == nullptr && ++taken > kMostReads;
  });
  rationed_ = taken > kMostReads;
}

bool Collection::ListingIsCheaper(const std::vector<SlotPtr>& slots, PollType type) const {
  if (failure_ != nullptr) return true;  // Only a listing can end the failure of one.
  if (slots.empty()) return false;
  if (std::ranges::any_of(slots, [&](const SlotPtr& slot) { return !has_point_reads(*slot); })) {
    return true;
  }
  if (slots.size() < source_.traits().fewest_to_list) return false;
  // A listing that disagrees with a prompted key takes a point read as well.
  const int pages = total_pages_.value_or(1) + (type == kPartialPoll ? 1 : 0);
  return !listing_denied_ && std::cmp_less_equal(pages, slots.size() * source_.traits().point_cost);
}

Walk Collection::BeginWalk() {
  walking_ = true;
  Walk::Goal goal{.point_cost = listed_only_ > 0 ? 0 : source_.traits().point_cost};
  // New keys keep coming, so the ones after them will want the later pages.
  goal.everything = whole_ != nullptr || (spent_on_new_keys_ > 0 && unread_ > 0);
  if (wanted_ == nullptr) {
    auto wanted = std::make_shared<WantedKeys>();
    for (const auto& [handle, slot] : slots_) {
      if (!IsWhole(*slot)) wanted->insert(HashOfKey(slot->key));
    }
    wanted_ = std::move(wanted);
  }
  goal.wanted = wanted_;
  const bool conditional = std::exchange(etags_valid_, true);
  return {scope_, std::move(goal), conditional ? listing_ : nullptr, total_pages_};
}

void Collection::EndWalk(const Walk& walk, Moment began, absl::Time now,
                         std::vector<Slot*>& changed) {
  walking_ = false;
  const bool use_point_reads = !walk.status().ok() && source_.traits().lists_apart;
  if (!walk.status().ok() && !use_point_reads) {
    etags_valid_ = etags_valid_ && written_.empty();
    if (Fail(failure_, walk.status(), began, now)) {
      for (const auto& [handle, slot] : slots_) Notify(*slot, changed);
    }
    return;
  }
  const bool recovered = std::exchange(failure_, nullptr) != nullptr;
  listing_denied_ = absl::IsPermissionDenied(walk.status());
  listing_down_ = use_point_reads && !listing_denied_;
  std::optional<Order> repeated;  // The read whose answers this one gives again.
  if (!use_point_reads) {
    if (std::exchange(listing_, walk.listing()) == walk.listing()) repeated = listed_.order;
    listed_ = began;
    const absl::Duration by_size =
        std::min(kRecentForPage * (walk.estimated_pages() - 1), source_.traits().read_lag);
    recent_until_ = now + std::max(kRecentForWalks * (now - began.time), by_size);
    total_pages_ = walk.estimated_pages();
    spent_on_new_keys_ = 0;
    // Wanted whole since this walk began, which must not pass for everything.
    if (whole_ != nullptr && !listing_->complete() && listing_->Doubt(nullptr).ok())
      whole_->distrusted = began.order;
  }
  for (const auto& [handle, slot] : slots_) {
    if (use_point_reads && !has_point_reads(*slot)) {
      if (Fail(slot->failure, walk.status(), began, now)) Notify(*slot, changed);
      next_partial_poll_ = std::min(next_partial_poll_, slot->failure->retry_at);
    } else if (slot->read == repeated && slot->read > slot->distrusted && slot->item != nullptr &&
               slot->failure == nullptr) {
      slot->read = began.order;
    } else if (!use_point_reads) {
      ApplyListing(*slot, changed);
    }
    if (recovered && slot->stalled) Notify(*slot, changed);
  }
}

// Leaves the slot as it is where the listing is only a hint; a point read then settles it.
void Collection::ApplyListing(Slot& slot, std::vector<Slot*>& changed) {
  if (listed_.order <= std::max(slot.read, slot.distrusted)) return;
  const ItemPtr item = IsWhole(slot) ? nullptr : listing_->Find(slot.key);
  if (item == nullptr && !listing_->complete()) {
    const absl::Status doubt = listing_->Doubt(IsWhole(slot) ? nullptr : &slot.key);
    if (doubt.ok() || has_point_reads(slot)) return;
    if (Fail(slot.failure, doubt, listed_, listed_.time)) Notify(slot, changed);
    next_partial_poll_ = std::min(next_partial_poll_, slot.failure->retry_at);
    return;
  }
  bool differs = !Same(item, slot.item);
  if (IsWhole(slot)) {
    differs = std::exchange(whole_digest_, listing_->digest()) != listing_->digest();
  } else if (has_point_reads(slot)) {
    if (item == nullptr && slot.item != nullptr) return;
    const bool news = differs || slot.read <= slot.distrusted;
    if (news && WrittenSince(slot.key, item, listed_)) return;
  }
  if (slot.read == 0) --unread_;
  slot.read = listed_.order;
  slot.item = item;
  if (item != nullptr) {
    slot.key.name = item->name;
    slot.confirmed = 0;
  } else if (!has_point_reads(slot)) {
    slot.missed_twice = std::exchange(slot.confirmed, listed_.order) > slot.distrusted;
  }
  if (differs) slot.etag.clear();
  // A listing's miss is no answer to a point read that failed to confirm one.
  const bool recovered = (item != nullptr || !has_point_reads(slot)) &&
                         std::exchange(slot.failure, nullptr) != nullptr;
  if (differs || (recovered && slot.stalled)) Notify(slot, changed);
}

void Collection::EndPointRead(Slot& slot, absl::StatusOr<PointRead> result, Moment began,
                              absl::Time now, std::vector<Slot*>& changed) {
  if (!result.ok()) {
    if (Fail(slot.failure, result.status(), began, now)) Notify(slot, changed);
    next_partial_poll_ = std::min(next_partial_poll_, slot.failure->retry_at);
    return;
  }
  if (std::exchange(slot.failure, nullptr) != nullptr && slot.stalled) Notify(slot, changed);
  if (began.order <= std::max(slot.read, slot.distrusted)) return;
  const ItemPtr before = slot.item;
  if (!result->unchanged) {
    slot.item = result->item ? std::make_shared<const Item>(*std::move(result->item)) : nullptr;
    slot.etag = std::move(result->etag);
  }
  if (slot.read == 0) --unread_;
  slot.read = began.order;
  slot.confirmed = slot.item == nullptr ? began.order : 0;
  if (slot.item != nullptr && !slot.key.id.empty()) slot.key.name = slot.item->name;
  if (Same(before, slot.item)) return;
  Notify(slot, changed);
  ApplyToNamesakes(slot, before, changed);
}

// One item may be wanted by its ID and by its name. What is learned of one holds for the other.
void Collection::ApplyToNamesakes(const Slot& slot, const ItemPtr& before,
                                  std::vector<Slot*>& changed) {
  for (const ItemPtr& version : {before, slot.item}) {
    for (const std::string& handle : HandlesOf(version)) {
      const auto found = slots_.find(handle);
      if (found == slots_.end()) continue;
      Slot& other = *found->second;
      if (other.read == 0 || other.read >= slot.read || Same(other.item, slot.item)) continue;
      if (Matches(other.key, slot.item) && other.distrusted < slot.read) {
        other.item = slot.item;
        other.read = slot.read;
        other.confirmed = 0;
      } else {
        other.distrusted = std::max(other.distrusted, slot.read);
      }
      other.etag.clear();
      Notify(other, changed);
    }
  }
}

// Returns true when the failure has just begun to last.
bool Collection::Fail(std::unique_ptr<Failure>& failure, const absl::Status& status, Moment began,
                      absl::Time now) const {
  if (failure == nullptr) {
    failure = std::make_unique<Failure>();
    failure->first = began;
  }
  failure->last = began.order;
  const std::optional<absl::Time> throttle = ThrottleEnd(status);
  failure->retry_at =
      std::max(throttle.value_or(now),
               now + Backoff(++failure->count, std::min(absl::Seconds(1), interval_), interval_));
  // Once reported, the first reason stands, so that each resource is written once.
  if (failure->lasting) return false;
  failure->status = status;
  const absl::Duration age = now - failure->first.time;
  if (throttle) {
    failure->lasting = age + (*throttle - now) > std::max(2 * interval_, 3 * kPatience);
  } else {
    failure->lasting =
        failure->count > 1 && (!IsAmbiguous(status) || age >= std::min(interval_, kPatience));
  }
  return failure->lasting;
}

}  // namespace frugal::observe
