#include "provider/base/status.h"

#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"

namespace frugal {
namespace {

constexpr std::string_view kThrottleEndPayload = "frugal.crossplane.io/throttle-end";

}  // namespace

absl::Status WithMessage(const absl::Status& status, std::string_view message) {
  absl::Status reworded(status.code(), message);
  status.ForEachPayload(
      [&](std::string_view type, const absl::Cord& value) { reworded.SetPayload(type, value); });
  return reworded;
}

absl::Status Prefix(std::string_view context, const absl::Status& status) {
  return status.ok() ? status : WithMessage(status, absl::StrCat(context, ": ", status.message()));
}

absl::Status ThrottledUntil(absl::Time when, std::string_view message) {
  absl::Status status = absl::ResourceExhaustedError(message);
  status.SetPayload(kThrottleEndPayload, absl::Cord(absl::FormatTime(when, absl::UTCTimeZone())));
  return status;
}

std::optional<absl::Time> ThrottleEnd(const absl::Status& status) {
  const std::optional<absl::Cord> payload = status.GetPayload(kThrottleEndPayload);
  absl::Time when;
  if (!payload || !absl::ParseTime(absl::RFC3339_full, std::string(*payload), &when, nullptr)) {
    return std::nullopt;
  }
  return when;
}

bool IsAmbiguous(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status) || absl::IsDataLoss(status) || absl::IsInternal(status) ||
         absl::IsUnknown(status);
}

}  // namespace frugal
