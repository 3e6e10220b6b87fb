#include "provider/sdk/discovery.h"

#include "absl/strings/cord.h"

namespace frugal::sdk {
namespace {

constexpr std::string_view kOutOfView = "frugal.crossplane.io/out-of-view";

}  // namespace

absl::Status OutOfView(absl::Status refusal) {
  refusal.SetPayload(kOutOfView, absl::Cord());
  return refusal;
}

bool IsOutOfView(const absl::Status& status) { return status.GetPayload(kOutOfView).has_value(); }

}  // namespace frugal::sdk
