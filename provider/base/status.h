// Error handling. A status message can become a condition, so it names the cause and the remedy
// and holds no secret, timestamp or request ID.
#pragma once

#include <exception>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

#define RETURN_IF_ERROR(expression)                                       \
  do {                                                                    \
    if (absl::Status frugal_status = (expression); !frugal_status.ok()) { \
      return frugal_status;                                               \
    }                                                                     \
  } while (false)

#define FRUGAL_PASTE_INNER(a, b) a##b
#define FRUGAL_PASTE(a, b) FRUGAL_PASTE_INNER(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define FRUGAL_ASSIGN_OR_RETURN(result, target, ...)   \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define ASSIGN_OR_RETURN(target, ...) \
  FRUGAL_ASSIGN_OR_RETURN(FRUGAL_PASTE(frugal_result_, __COUNTER__), target, __VA_ARGS__)

namespace frugal {

// Keeps the code and the payloads.
absl::Status WithMessage(const absl::Status& status, std::string_view message);

// Puts "`context`: " before the message, keeping the code and payloads. OK stays OK.
absl::Status Prefix(std::string_view context, const absl::Status& status);

// A refusal that ends by itself at `when`, such as a spent quota. The request had no effect.
absl::Status ThrottledUntil(absl::Time when, std::string_view message);
// The `when` of a ThrottledUntil status.
std::optional<absl::Time> ThrottleEnd(const absl::Status& status);

// True if the request may have taken effect after all (Unavailable, DeadlineExceeded, Cancelled,
// DataLoss, Internal, Unknown). Such a failure is also worth retrying soon.
bool IsAmbiguous(const absl::Status& status);

// Runs `work`, which returns a Status or a StatusOr. The JSON library throws at a value of the
// wrong type, and no reply or object may end the process.
template <typename Work>
auto Catching(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::exception&) {
    return absl::DataLossError(
        "a reply has a field of an unexpected type; if this lasts, check that the config leads to "
        "the right API");
  }
}

}  // namespace frugal
