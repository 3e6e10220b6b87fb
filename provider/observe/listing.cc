#include "provider/observe/listing.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"

namespace frugal::observe {
namespace {

size_t HashOfId(std::string_view id) { return absl::HashOf('#', id); }
size_t HashOfName(std::string_view name) { return absl::HashOf('=', name); }

}  // namespace

std::string IdHandle(std::string_view id) { return absl::StrCat("#", id); }
std::string NameHandle(std::string_view name) { return absl::StrCat("=", name); }
std::string Handle(const Key& key) {
  return key.id.empty() ? NameHandle(key.name) : IdHandle(key.id);
}

size_t HashOfKey(const Key& key) {
  return key.id.empty() ? HashOfName(key.name) : HashOfId(key.id);
}

ItemPtr Listing::Find(const Key& key) const {
  const auto& index = key.id.empty() ? by_name_ : by_id_;
  const auto found = index.find(key.id.empty() ? key.name : key.id);
  if (found == index.end()) return nullptr;
  const auto repeat = repeated_.find((*found->second)->id);
  return repeat != repeated_.end() && repeat->second ? nullptr : *found->second;
}

absl::Status Listing::Doubt(const Key* key) const {
  if (repeated_.empty() || (key != nullptr && Find(*key) != nullptr)) return absl::OkStatus();
  for (const auto& [id, differs] : repeated_) {
    if (!differs) continue;
    return absl::DataLossError(
        absl::StrCat("the listing has different items with the ID \"", id,
                     "\", so that ID is not unique; identify items by a field that is"));
  }
  return absl::DataLossError(
      "the listing repeats items, so it may skip others; if this lasts, "
      "have the API list them in an order that does not change");
}

std::vector<ItemPtr> Listing::Items() const {
  std::vector<ItemPtr> items;
  for (const auto& page : pages_) {
    for (const ItemPtr& item : page->items) {
      if (Find({.id = item->id, .name = item->name}) == item) items.push_back(item);
    }
  }
  return items;
}

void Listing::Add(std::shared_ptr<const KeptPage> page) {
  size_t missing = pages_.empty() ? wanted_->size() : missing_after_.back();
  if (pages_.empty()) {
    by_name_.reserve(page->items.size());
    by_id_.reserve(page->items.size());
  }
  for (const ItemPtr& item : page->items) {
    const bool new_name = by_name_.emplace(item->name, &item).second;
    const bool new_id = !item->id.empty() && by_id_.emplace(item->id, &item).second;
    if (!item->id.empty() && !new_id) repeated_[item->id] |= **by_id_.at(item->id) != *item;
    if (new_name) missing -= wanted_->count(HashOfName(item->name));
    if (new_id) missing -= wanted_->count(HashOfId(item->id));
    if (item->id.empty() ? new_name : new_id) {
      digest_ += absl::HashOf(item->id, item->name, item->fields);
    }
  }
  pages_.push_back(std::move(page));
  missing_after_.push_back(missing);
}

Walk::Walk(Scope scope, Goal goal, std::shared_ptr<const Listing> previous,
           std::optional<int> total_pages)
    : scope_(std::move(scope)),
      goal_(std::move(goal)),
      previous_(std::move(previous)),
      total_pages_(total_pages) {
  if (previous_ == nullptr || previous_->wanted_ != goal_.wanted) StopRepeating();
}

void Walk::StopRepeating() {
  if (!repeating()) return;
  listing_ = std::make_shared<Listing>();
  listing_->wanted_ = goal_.wanted;
  for (int i = 0; i < walked_; ++i) listing_->Add(previous_->pages_[i]);
}

std::shared_ptr<const Listing::KeptPage> Walk::PreviousPage() const {
  if (previous_ == nullptr || walked_ >= std::ssize(previous_->pages_)) return nullptr;
  const auto& page = previous_->pages_[walked_];
  return page->cursor == cursor_ ? page : nullptr;
}

PageRequest Walk::Next() const {
  const auto previous = PreviousPage();
  return {.scope = scope_, .cursor = cursor_, .etag = previous ? previous->etag : ""};
}

void Walk::Take(absl::StatusOr<Page> page) {
  const auto fail = [this](absl::Status status) {
    status_ = std::move(status);
    done_ = true;
  };
  if (!page.ok()) return fail(page.status());

  std::shared_ptr<const Listing::KeptPage> kept = PreviousPage();
  if (page->unchanged) {
    if (kept == nullptr) return fail(absl::DataLossError("the API answered 304 to a plain read"));
    page->next = kept->next_if_unchanged;
  } else {
    StopRepeating();
    auto fresh = std::make_shared<Listing::KeptPage>();
    fresh->cursor = cursor_;
    fresh->etag = std::move(page->etag);
    fresh->next_if_unchanged = page->next.empty() ? page->next_if_unchanged : page->next;
    fresh->items.reserve(page->items.size());
    for (Item& item : page->items) {
      // Two listings are held while they are compared, and most of their items are the same.
      ItemPtr old = previous_ != nullptr ? previous_->Find({item.id, item.name}) : nullptr;
      fresh->items.push_back(old != nullptr && *old == item
                                 ? std::move(old)
                                 : std::make_shared<const Item>(std::move(item)));
    }
    kept = std::move(fresh);
    if (page->total_pages) total_pages_ = page->total_pages;
  }
  if (!repeating()) listing_->Add(std::move(kept));
  ++walked_;

  visited_.insert(std::exchange(cursor_, page->next));
  done_ = cursor_.empty() || !WorthGoingOn();
  if (done_) {
    const bool complete = cursor_.empty();
    if (repeating() && walked_ == std::ssize(previous_->pages_) &&
        complete == previous_->complete_) {
      return;
    }
    StopRepeating();
    listing_->complete_ = complete;
    return;
  }
  if (visited_.contains(cursor_)) {
    fail(absl::DataLossError("the listing's pages form a loop; check how the API pages"));
  } else if (walked_ >= kMaxPages) {
    fail(absl::OutOfRangeError(absl::StrCat("the listing has more than ", kMaxPages, " pages")));
  }
}

bool Walk::WorthGoingOn() const {
  if (goal_.everything) return true;
  const size_t missing = listing()->missing_after_[walked_ - 1];
  if (missing == 0) return false;
  if (goal_.point_cost == 0) return true;
  return std::cmp_less_equal(estimated_pages() - walked_, missing * goal_.point_cost);
}

int Walk::estimated_pages() const {
  if (cursor_.empty()) {
    // An empty last page was only a check that nothing had been added.
    return std::max(1, walked_ - (listing()->pages_.back()->items.empty() ? 1 : 0));
  }
  if (total_pages_ && *total_pages_ >= walked_) return *total_pages_;
  // With no count from the API, guess that we are half way: a wrong guess at most doubles the cost.
  return 2 * walked_;
}

}  // namespace frugal::observe
