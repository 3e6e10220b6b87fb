// One walk through a collection's pages, and what it found. Pure: the caller does the I/O.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "provider/observe/source.h"

namespace frugal::observe {

inline constexpr int kMaxPages = 10'000;

// One string per key, so that IDs and names can share a map.
std::string IdHandle(std::string_view id);
std::string NameHandle(std::string_view name);
std::string Handle(const Key& key);

// The keys that a walk looks for, hashed.
using WantedKeys = absl::flat_hash_set<size_t>;
size_t HashOfKey(const Key& key);

class Listing {
 public:
  // Null if no page that was read holds it, or different items have its ID.
  ItemPtr Find(const Key& key) const;
  // In the API's order, without the repeats that shifting pages cause.
  std::vector<ItemPtr> Items() const;
  // The last page was reached, and no ID came twice: pages that repeat one item may skip another.
  bool complete() const { return complete_ && repeated_.empty(); }
  // Why a listing that reached its end cannot say whether `key` exists, or what exists if that is
  // null. OK if it can.
  absl::Status Doubt(const Key* key) const;
  // Equal for equal sets of items.
  size_t digest() const { return digest_; }

 private:
  friend class Walk;
  struct KeptPage {
    std::string cursor;
    std::string etag;
    std::string next_if_unchanged;
    std::vector<ItemPtr> items;
  };

  void Add(std::shared_ptr<const KeptPage> page);

  std::shared_ptr<const WantedKeys> wanted_;
  std::vector<std::shared_ptr<const KeptPage>> pages_;
  std::vector<size_t> missing_after_;  // Of `wanted_`, by page.
  absl::flat_hash_map<std::string_view, const ItemPtr*> by_id_;
  absl::flat_hash_map<std::string_view, const ItemPtr*> by_name_;
  // The IDs that came twice, and whether with different contents.
  std::map<std::string_view, bool> repeated_;
  size_t digest_ = 0;
  bool complete_ = false;
};

// Stops as soon as every wanted item has turned up, or point reads would find the rest sooner.
class Walk {
 public:
  struct Goal {
    std::shared_ptr<const WantedKeys> wanted;
    bool everything = false;
    int point_cost = 0;
  };

  // `previous` supplies ETags, and may be null. `total_pages` is the last estimate, if any.
  Walk(Scope scope, Goal goal, std::shared_ptr<const Listing> previous,
       std::optional<int> total_pages);

  bool done() const { return done_; }
  PageRequest Next() const;
  void Take(absl::StatusOr<Page> page);

  // Once done. A walk that fails yields nothing, whatever its earlier pages held.
  const absl::Status& status() const { return status_; }
  // `previous` itself, if it had the same goal and no page has changed.
  std::shared_ptr<const Listing> listing() const { return repeating() ? previous_ : listing_; }
  // The best guess at what a complete walk costs.
  int estimated_pages() const;

 private:
  std::shared_ptr<const Listing::KeptPage> PreviousPage() const;
  bool WorthGoingOn() const;
  // While a walk only repeats the previous one, it builds nothing.
  bool repeating() const { return listing_ == nullptr; }
  void StopRepeating();

  Scope scope_;
  Goal goal_;
  std::shared_ptr<const Listing> previous_;
  std::optional<int> total_pages_;
  std::shared_ptr<Listing> listing_;
  int walked_ = 0;
  std::string cursor_;
  absl::flat_hash_set<std::string> visited_;
  absl::Status status_;
  bool done_ = false;
};

}  // namespace frugal::observe
