// What one pass over an object leaves for the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "provider/lifecycle/binding.h"
#include "provider/lifecycle/decide.h"

namespace frugal::lifecycle {

// Writes that something else keeps undoing are rationed: ten at once, then one a poll or a minute,
// whichever is sooner.
class Ration {
 public:
  absl::Time next(absl::Duration poll) const { return paid_until_ - 9 * Price(poll); }
  void Pay(absl::Time now, absl::Duration poll) {
    paid_until_ = std::max(paid_until_, now) + Price(poll);
  }

 private:
  static absl::Duration Price(absl::Duration poll) { return std::min(poll, absl::Minutes(1)); }

  absl::Time paid_until_ = absl::InfinitePast();
};

// Losing it in a restart costs at most one more write. The rare parts are held apart, since there
// is one of these for every object.
struct Memory {
  // The last accepted write, until a read shows that it worked.
  struct Unconfirmed {
    std::vector<size_t> goals;  // Hashes of what it was to achieve.
    Repeat repeat;
  };
  // What a write led to, until the object records it.
  struct Unsaved {
    Binding binding;
    std::optional<sdk::Identity> identity;
    bool created = false;
  };

  std::shared_ptr<const Unconfirmed> written;
  std::shared_ptr<const Unsaved> unsaved;
  std::shared_ptr<const std::map<std::string, std::string>> shown_once;
  Ration repairs;
  Ration publishes;
  absl::Time first_seen;
  absl::Time in_sync_at = absl::InfinitePast();
  absl::Time awaiting_heir_since = absl::InfiniteFuture();
  int64_t written_generation = 0;
  size_t saved_binding = 0;  // A hash of the annotations that we last wrote.
  int failures = 0;
  absl::StatusCode outage = absl::StatusCode::kOk;  // Of the last failed read that was reported.
  bool seen = false;          // The resource has been seen since it was last created.
  bool spec_changed = false;  // Since it was last in sync.
  bool initializing = false;  // `initProvider` is still being applied.
  bool forbidden = false;     // The last write was refused for lack of permission.
};

}  // namespace frugal::lifecycle
