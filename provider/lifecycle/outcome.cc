#include "provider/lifecycle/outcome.h"

#include <algorithm>

#include "provider/base/clock.h"
#include "provider/base/status.h"
#include "provider/observe/reader.h"

namespace frugal::lifecycle {
namespace {

// A wait for the budget that is shorter than this is not worth two status writes.
constexpr absl::Duration kShortWait = absl::Seconds(90);
// A healthy resource costs a hundredth of a request a poll, so a refusal is retried as rarely.
constexpr int kPollsBetweenRefusals = 100;
constexpr absl::Duration kSlowestRetry = absl::Hours(6);

}  // namespace

Outcome OutcomeOf(const absl::Status& error, std::string_view event, const Retry& retry) {
  if (observe::IsPending(error) || absl::IsCancelled(error)) return Outcome::Silent();
  Outcome outcome = Outcome::Problem(event, std::string(error.message()));
  if (observe::IsRetriedByObserver(error)) {
    outcome.event = "";  // One failure, however many resources it touches: one write each.
    return outcome;
  }
  if (const std::optional<absl::Time> end = ThrottleEnd(error)) {
    // Spread out, so that those who waited do not all return at once.
    const absl::Duration wait = std::max(*end - retry.now, absl::Milliseconds(100));
    outcome.at = retry.now + 2 * wait - Jitter(wait);
    outcome.event = "";
    return wait < kShortWait ? Outcome::Silent(outcome.at) : outcome;
  }
  const absl::Duration limit =
      IsAmbiguous(error) ? std::max(absl::Minutes(5), retry.poll_interval)
                         : std::clamp(kPollsBetweenRefusals * retry.poll_interval, absl::Minutes(5),
                                      std::max(kSlowestRetry, retry.poll_interval));
  outcome.at = retry.now + Backoff(retry.failures + 1, absl::Seconds(1), limit);
  outcome.failed = true;
  return outcome;
}

Outcome OutcomeOfKubernetes(const absl::Status& error, const Retry& retry) {
  if (absl::IsNotFound(error) || absl::IsCancelled(error)) return Outcome::Silent();
  const bool behind = absl::IsAborted(error);
  Outcome outcome =
      Outcome::Problem("CannotUpdateManagedResource",
                       std::string(Prefix("cannot save the object", error).message()));
  if (behind) outcome.event = "";
  if (behind || IsAmbiguous(error) || ThrottleEnd(error)) outcome.type = Outcome::Type::kSilent;
  outcome.at = retry.now + Backoff(retry.failures + 1,
                                   behind ? absl::Milliseconds(50) : absl::Milliseconds(500),
                                   absl::Minutes(1));
  outcome.failed = true;
  return outcome;
}

}  // namespace frugal::lifecycle
