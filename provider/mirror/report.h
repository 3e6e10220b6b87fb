// A Mirror's status.
#pragma once

#include <string_view>

#include "absl/time/time.h"
#include "provider/kube/draft.h"
#include "provider/lifecycle/outcome.h"
#include "provider/mirror/plan.h"

namespace frugal::mirror {

inline constexpr std::string_view kCannotUpdate = "CannotUpdateExternalResource";
inline constexpr std::string_view kJobsInStatus = "finishedJobs";

// Fills in the status, and says how the visit ends.
lifecycle::Outcome ShowPlan(const Plan& plan, kube::Draft& object, absl::Time now);

}  // namespace frugal::mirror
