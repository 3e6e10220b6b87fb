// The steps of a Pass that claim the resource that was found, and choose what to do about it.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"
#include "provider/lifecycle/footprint.h"
#include "provider/lifecycle/naming.h"
#include "provider/lifecycle/pass.h"

namespace frugal::lifecycle {

Request Pass::Judge(Sighting sighting, Title title) {
  found_ = std::move(sighting);
  const sdk::Observation& seen = found_->seen;
  title_ = seen.foreign.empty() || title == Title::kDisputed ? title : Title::kStranger;
  if (!seen.doubt.empty()) return Stop(seen.doubt);
  // A snapshot from before the lost create's deadline cannot say that it never happened.
  if (DisprovesLostCreate() && !std::exchange(reread_, true)) {
    distrust_ = true;
    return Turn();
  }

  Stake stake{.disproved = memory_.forbidden};
  if (!policies_.manages()) return Ask(State::kClaiming, Claim{stake});
  const auto id_of = [&](const Sighting& each) {
    return Footprint::OfId(link_.account, each.seen.identity->id);
  };
  if (found_->exists()) stake.id = id_of(*found_);
  if (!seen.natural_key.empty() &&
      !(seen.key_is_shared && found_->exists() && title_ == Title::kOurs)) {
    stake.names.push_back(absl::HashOf(link_.account.server, seen.natural_key));
  }
  // It can inherit only what its spec names, but the other must not be deleted from under it.
  if (title_ == Title::kDisputed && other_->exists()) stake.names.push_back(id_of(*other_));
  // A name that is free is held only by an object that is about to take it.
  const bool can_create = policies_.create && seen.obstacle.empty() && !safeguards_->read_only();
  stake.may_hold = title_ == Title::kOurs && (found_->exists() || can_create || MayExist());
  return Ask(State::kClaiming, Claim{std::move(stake)});
}

Request Pass::Take(const Claim::Answer& answer, const Claim& request) {
  claimed_ = request.stake.id != 0 || !request.stake.names.empty();
  if (answer.inherited) {
    // Its owner waits until this is on record.
    Bind();
    return Saving(State::kSavingBinding);
  }
  // An object that has a resource of its own, even one that reads do not show yet, takes no other.
  const bool free = !MayExist() || title_ == Title::kOurs;
  if (answer.proven && free && !removing() && request.stake.taking == Stake::Taking::kNo &&
      (answer.offer || (answer.rival_disproved && request.stake.may_hold))) {
    Claim again = request;
    again.stake.taking = answer.offer ? Stake::Taking::kAsOffered : Stake::Taking::kFromDisproved;
    again.stake.may_hold = false;
    return again;
  }
  return Act(answer.rival);
}

// The resource that a lost create was to replace is still there. Until the create's deadline, that
// may only be a lagging read.
bool Pass::DisprovesLostCreate() const {
  const std::optional<absl::Time> pending = UnfinishedCreate(object_);
  return pending && !schema_.link && found_->exists() && found_->seen.identity->id == binding_.id &&
         now_ >= *pending + link_.timing.create_deadline;
}

void Pass::StoreBinding() {
  binding_.Store(object_);
  memory_.saved_binding = absl::HashOf(object_.annotation(kId), object_.annotation(kBoundTo));
}

// An external name that the user wrote is never rewritten, since their tools would write it back.
void Pass::Adopt(const sdk::Identity& identity) {
  const std::string name(object_.annotation(kExternalName));
  if (name.empty() || (binding_.given_name.empty() && name == binding_.external_name)) {
    binding_.given_name.clear();
    object_.SetAnnotation(kExternalName, identity.external_name);
  } else if (!binding_.bound() || name == identity.external_name) {
    binding_.given_name = name;
  }
  binding_.id = identity.id;
  binding_.external_name = identity.external_name;
  binding_.refused.reset();
  // A request that was left in git must not undo this binding.
  if (object_.annotation(kStartAfresh) == binding_.AfreshToken()) ++binding_.fresh_starts;
}

// Records which resource this object stands for. It is saved with the next write.
void Pass::Bind() {
  const sdk::Identity& identity = *found_->seen.identity;
  if (const std::optional<absl::Time> pending = UnfinishedCreate(object_);
      pending &&
      (schema_.link || identity.id != binding_.id || (reread_ && DisprovesLostCreate()))) {
    object_.SetAnnotation(kCreateSucceeded, FormatTimestamp(std::max(now_, *pending)));
  }
  if (!UnfinishedCreate(object_)) binding_.creating.clear();
  binding_.account = link_.account;
  binding_.notes = {.memo = found_->notes.memo, .pins = found_->notes.pins};
  binding_.notes.pins.KeepNamedIn(sought_);
  Adopt(identity);
  if (!object_.deleting()) {
    object_.SetFinalizer(kFinalizer, true);
    binding_.identity = schema::IdentityOf(schema_.parameters, sought_);
    const bool can_late_initialize = std::ranges::any_of(
        schema_.parameters, [](const schema::Field& field) { return field.options->late_init(); });
    if (policies_.late_initialize && can_late_initialize &&
        !std::exchange(binding_.late_initialized, true)) {
      ApplyMergePatch(
          Child(object_.mutable_spec(), "forProvider"),
          schema::LateInitialized(schema_.parameters, parameters_.merged, found_->seen.fields));
    }
  }
  StoreBinding();
}

Facts Pass::FactsOf(bool owned_by_another) {
  const sdk::Observation& seen = found_->seen;
  const bool repair = memory_.written_generation == object_.metadata()["generation"].integer();

  Facts facts{
      .now = now_,
      .poll_interval = link_.poll_interval,
      .timing = link_.timing,
      .policies = policies_,
      .read_only = safeguards_->read_only(),
      .link = schema_.link,
      .deleting = removing(),
      .bound = binding_.bound(),
      .unfinished_create = UnfinishedCreate(object_),
      .create_superseded = UnfinishedCreate(object_) && (sought_ != parameters_.merged || Edited()),
      .created = JustDeleted() ? absl::InfinitePast()
                               : ParseTimestamp(object_.annotation(kCreateSucceeded)),
      .seen_since = memory_.seen,
      .exists = found_->exists(),
      .miss_is_fresh = confirming_,
      .obstructed = !seen.obstacle.empty(),
      .frozen = !seen.frozen.empty(),
      .differs = !found_->drift.differences.empty(),
      .title = title_,
      .owned_by_another = owned_by_another,
      .next_repair = repair ? memory_.repairs.next(link_.poll_interval) : absl::InfinitePast()};
  if (memory_.written == nullptr) return facts;
  const Operation needed = !facts.exists    ? Operation::kCreate
                           : facts.deleting ? Operation::kDelete
                                            : Operation::kUpdate;
  const std::vector<size_t> goals = GoalsOf(needed, found_->drift.differences);
  if (!goals.empty() && std::ranges::includes(memory_.written->goals, goals)) {
    facts.repeat = memory_.written->repeat;
  } else if (facts.exists) {
    memory_.written = nullptr;
  }
  return facts;
}

Request Pass::Act(const std::optional<std::string>& rival) {
  const bool ours = found_->exists() && title_ == Title::kOurs && !rival;
  if (ours || (found_->exists() && !policies_.manages() && title_ != Title::kDisputed)) {
    if (ours && found_->seen.singleton && !binding_.bound() && policies_.create &&
        !std::exchange(memory_.initializing, true) && parameters_.merged != parameters_.declared) {
      return Turn();
    }
    memory_.seen = true;
    if (ours && !leaving_) Bind();
    // The spec may have moved on since the create, or the record, that led here. And what was read
    // only to check a name need not be polled.
    if (ours && !removing() && !UnfinishedCreate(object_) &&
        (sought_ != parameters_.merged || Edited() || looked_twice_)) {
      return Turn();
    }
    if (!leaving_) Show();
  }

  const Plan plan = Decide(FactsOf(rival.has_value()));
  step_ = plan.step;
  switch (plan.step) {
    case Step::kConfirmMiss:
      confirming_ = true;
      // A fresh read is wasted on a create that must wait for its budget.
      return removing() ? Turn() : Ask(State::kClearing, Clear{.creating = true});
    case Step::kCreate:
      if (!binding_.bound() || schema_.link) return Writing(Operation::kCreate);
      return Ask(State::kBraking,
                 AskBrake{{Brake::KeyOf(link_.account), &schema_, object_.metadata()["uid"].id()}});
    case Step::kUpdate: {
      if (!found_->seen.removals.empty()) return Braking();
      const json::object names = NameFieldsOf(schema_, parameters_.merged);
      const bool renames = found_->seen.renames ||
                           std::ranges::any_of(found_->drift.differences, [&](const auto& each) {
                             return names.contains(each.path);
                           });
      if (!renames) return Writing(Operation::kUpdate);
      distrust_ = true;
      return Seeking(State::kSeekingNewName, /*first=*/false);
    }
    case Step::kDelete:
    case Step::kLeave:
      return Offering(State::kOfferingLast);
    case Step::kRelease:
      return Release();
    case Step::kForgetCreate:
      ForgetCreates(object_);
      binding_.creating.clear();
      binding_.refused.reset();
      StoreBinding();
      return Turn();
    case Step::kSettle:
      return Settle();
    case Step::kWait:
      return Ask(State::kFinished, Finish{.outcome = Outcome::Silent(plan.at), .read_again = true});
    default:
      return Explain(plan, rival);
  }
}

}  // namespace frugal::lifecycle
