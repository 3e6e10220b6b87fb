#include "provider/lifecycle/decide.h"

#include <algorithm>

namespace frugal::lifecycle {
namespace {

// Reads can lag a create for longer than they lag an update, and believing one would duplicate.
constexpr absl::Duration kCreateGrace = absl::Seconds(30);
constexpr absl::Duration kSlowestRetry = absl::Hours(6);

// Looks again at doubling intervals, and for the last time at `deadline`.
Plan Recheck(absl::Time now, absl::Time since, absl::Time deadline) {
  return {Step::kWait, std::min(deadline, now + std::max(absl::Milliseconds(250), now - since))};
}

Plan Write(Step step, const Facts& facts) {
  if (facts.read_only) return {step == Step::kUpdate ? Step::kSettle : Step::kReportReadOnly};
  if (facts.repeat) {
    const absl::Time shown_by = facts.repeat->written_at + facts.timing.read_lag;
    if (facts.now < shown_by) return Recheck(facts.now, facts.repeat->written_at, shown_by);
    const absl::Duration pause = std::max(absl::Minutes(1), 5 * facts.poll_interval) *
                                 (1 << std::min(facts.repeat->times - 1, 16));
    const absl::Time retry_at =
        shown_by + std::min(pause, std::max(kSlowestRetry, facts.poll_interval));
    if (facts.now < retry_at) return {Step::kStopRepeating, retry_at};
  }
  if (step != Step::kDelete && facts.now < facts.next_repair) {
    return {Step::kWait, facts.next_repair};
  }
  return {step};
}

Plan DecideAbsent(const Facts& facts) {
  // Even after one read has shown it, the next may come from a replica that is behind. The record
  // of the create is in whole seconds.
  const absl::Time believable =
      facts.created + (facts.seen_since ? facts.timing.read_lag + absl::Seconds(1) : kCreateGrace);
  const bool harmless = facts.seen_since && facts.link && !facts.deleting;
  if (facts.now < believable && !harmless) return Recheck(facts.now, facts.created, believable);
  // What a create was for is no longer wanted, but it must not be lost track of.
  const bool unwanted = facts.deleting || facts.create_superseded;
  if (!unwanted) {
    if (!facts.policies.create) return {Step::kReportMissing};
    if (facts.obstructed) return {Step::kReportObstacle};
    if (facts.owned_by_another) return {Step::kReportConflict};
  }
  // Repeating a link's create does no harm, but releasing it early would leak it.
  if (facts.unfinished_create && (!facts.link || unwanted)) {
    const absl::Time deadline = *facts.unfinished_create + facts.timing.create_deadline;
    if (facts.now < deadline) return {Step::kAwaitLostCreate, deadline};
  }
  const Plan plan = !unwanted ? Write(Step::kCreate, facts)
                              : Plan{facts.deleting ? Step::kRelease : Step::kForgetCreate};
  const bool acts = unwanted || plan.step == Step::kCreate;
  const bool new_link = facts.link && !facts.bound && !unwanted;
  return acts && !facts.miss_is_fresh && !new_link ? Plan{Step::kConfirmMiss} : plan;
}

}  // namespace

Plan Decide(const Facts& facts) {
  if (facts.title == Title::kDisputed)
    return {facts.deleting ? Step::kRelease : Step::kReportDispute};
  if (!facts.exists) return DecideAbsent(facts);
  if (!facts.policies.manages()) return {Step::kSettle};
  if (facts.owned_by_another) return {facts.deleting ? Step::kRelease : Step::kReportConflict};
  if (facts.title == Title::kUnclear) return {Step::kReportUnclear};
  if (facts.title == Title::kStranger) {
    return facts.deleting || facts.create_superseded ? DecideAbsent(facts)
                                                     : Plan{Step::kReportClash};
  }
  if (facts.deleting) return facts.frozen ? Plan{Step::kLeave} : Write(Step::kDelete, facts);
  if (facts.differs && facts.policies.update && !facts.frozen) return Write(Step::kUpdate, facts);
  return {Step::kSettle};
}

}  // namespace frugal::lifecycle
