// How a pass ends, and what follows from an error. Pure.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace frugal::lifecycle {

inline constexpr std::string_view kStoppedRepeating = "StoppedRepeatingWrite";

// Conditions that are present only while they are true.
inline constexpr std::string_view kDrifted = "Drifted";
inline constexpr std::string_view kDeletionHeld = "DeletionHeld";

struct Outcome {
  enum class Type : uint8_t {
    kSynced,
    kProblem,  // Synced=False with `message`.
    kPaused,
    kSilent,  // The status stays as it is.

  };

  static Outcome Silent(absl::Time at = absl::InfiniteFuture()) {
    return {.type = Type::kSilent, .at = at};
  }
  // A problem that no retry would mend: whatever ends it also wakes the object.
  static Outcome Problem(std::string_view event, std::string message,
                         absl::Time at = absl::InfiniteFuture()) {
    return {.type = Type::kProblem, .event = event, .message = std::move(message), .at = at};
  }

  Type type = Type::kSynced;
  std::string_view event;  // The reason of a Warning event; empty for none.
  std::string message;
  absl::Time at = absl::InfiniteFuture();  // When to run again, unless woken sooner.
  bool failed = false;                     // It lengthens the backoff.
};

struct Retry {
  absl::Time now;
  absl::Duration poll_interval;
  int failures = 0;  // In a row, before this one.
};

Outcome OutcomeOf(const absl::Status& error, std::string_view event, const Retry& retry);
// For a write to Kubernetes, where a conflict only means that our copy was behind.
Outcome OutcomeOfKubernetes(const absl::Status& error, const Retry& retry);

}  // namespace frugal::lifecycle
