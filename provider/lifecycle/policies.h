// `spec.managementPolicies`.
#pragma once

#include "absl/status/statusor.h"
#include "provider/base/json.h"

namespace frugal::lifecycle {

struct Policies {
  // Absent means everything. An unsupported set is an error that lists the way out.
  static absl::StatusOr<Policies> Parse(JsonView list, bool feature_enabled = true);

  // An object that may write nothing outside owns nothing.
  bool manages() const { return create || update || remove; }

  bool observe = false;  // False only for the empty list, which pauses.
  bool create = false;
  bool update = false;
  bool remove = false;
  bool late_initialize = false;
};

}  // namespace frugal::lifecycle
