// The lifecycle's one decision: given what is known, what is the next step? Pure.
#pragma once

#include <cstdint>
#include <optional>

#include "absl/time/time.h"
#include "provider/lifecycle/policies.h"
#include "provider/sdk/session.h"

namespace frugal::lifecycle {

// Whether the resource that was found is this object's to manage.
enum class Title : uint8_t {
  kOurs,
  kStranger,  // Found by name, and nobody asked us to adopt it.
  kUnclear,   // Found by name after a lost create, with nothing to tell who made it.
  kDisputed,  // The external name and the spec lead to different resources.
};

// The write that is called for has been made before, successfully, and has not shown since.
struct Repeat {
  absl::Time written_at;
  int times = 1;
};

struct Facts {
  absl::Time now;
  absl::Duration poll_interval;
  sdk::Session::Timing timing;

  Policies policies;
  bool read_only = false;
  bool link = false;
  bool deleting = false;
  bool bound = false;  // It has existed for this object before.
  std::optional<absl::Time> unfinished_create;
  bool create_superseded = false;             // The spec has come to name something else since.
  absl::Time created = absl::InfinitePast();  // By this object, and not deleted by it since.
  bool seen_since = false;

  bool exists = false;
  bool miss_is_fresh = false;
  bool obstructed = false;
  bool frozen = false;
  bool differs = false;
  Title title = Title::kOurs;
  bool owned_by_another = false;

  std::optional<Repeat> repeat;
  // Repairs are rationed, in case something else keeps undoing them.
  absl::Time next_repair = absl::InfinitePast();
};

enum class Step : uint8_t {
  kConfirmMiss,  // Read again, freshly, and decide again.
  kCreate,
  kUpdate,
  kDelete,
  kLeave,         // Like kDelete, for a resource that cannot be deleted.
  kRelease,       // Drop the finalizer.
  kForgetCreate,  // A lost create made nothing, and is no longer wanted.
  kSettle,        // Report what was seen.
  kWait,          // Say nothing, and read again at `at`.
  // These report a problem. Only a change, or `at`, brings another pass.
  kAwaitLostCreate,
  kStopRepeating,
  kReportReadOnly,
  kReportMissing,
  kReportObstacle,
  kReportClash,
  kReportUnclear,
  kReportDispute,
  kReportConflict,
};

struct Plan {
  Step step;
  absl::Time at = absl::InfiniteFuture();

  bool operator==(const Plan&) const = default;
};

Plan Decide(const Facts& facts);

}  // namespace frugal::lifecycle
