// The steps of a Pass in which an object gives up its resource: to an heir, to deletion, or to
// nobody.
#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"
#include "provider/base/json_values.h"
#include "provider/lifecycle/commands.h"
#include "provider/lifecycle/naming.h"
#include "provider/lifecycle/pass.h"

namespace frugal::lifecycle {
namespace {

constexpr std::string_view kHeld = "deletion is held, since ";

// Objects that take longer to examine are behind a dead API, which must not hold up the others.
constexpr absl::Duration kLongestWaitForRivals = absl::Minutes(1);
// An heir that can take over does so well within this, and nothing need be said.
constexpr absl::Duration kQuietHandOver = absl::Seconds(5);
// A link gives access, so naming it must not keep it from being revoked.
constexpr absl::Duration kLongestHoldOfLink = absl::Minutes(10);

}  // namespace

bool IsDeletionHeld(JsonView object) {
  // Format version 1 had only the message.
  return kube::FindCondition(object, kDeletionHeld) ||
         absl::StartsWith(kube::FindCondition(object, "Synced")["message"].text(),
                          absl::StrCat(kHeld, "the config's"));
}

bool AwaitsApproval(JsonView object) {
  return kube::FindCondition(object, kDeletionHeld) ||
         absl::StrContains(kube::FindCondition(object, "Synced")["message"].text(),
                           " is held, since ");
}

absl::Time Pass::deletion_time() const {
  return ParseTimestamp(object_.metadata()["deletionTimestamp"].text());
}

bool Pass::Approved() const {
  const std::string_view approval = object_.annotation(kApproveDeletion);
  return !approval.empty() && approval == object_.metadata()["uid"].text();
}

bool Pass::JustDeleted() const {
  return memory_.written != nullptr && memory_.written->goals == GoalsOf(Operation::kDelete);
}

absl::Time Pass::heir_deadline() const {
  if (!schema_.link) return absl::InfiniteFuture();
  const absl::Time since = memory_.awaiting_heir_since;
  return std::max((object_.deleting() ? deletion_time() : since) + kLongestHoldOfLink,
                  since + kQuietHandOver);
}

Request Pass::Offering(State state) {
  Offer offer{.id = IdClaim(binding_.Locator())};
  if (!leaving_) offer.intents = IntentsOf(schema_, object_.view());
  offer.open =
      !JustDeleted() && (state == State::kOfferingEarly || (!Approved() && now_ < heir_deadline()));
  return Ask(state, std::move(offer));
}

Request Pass::Take(Offer::Answer answer, const Offer& /*request*/) {
  if (answer.heir_unsaved) return End(Outcome::Silent(now_ + absl::Seconds(1)));
  if (answer.heir) {
    events_.push_back({false, "HandedOverExternalResource",
                       absl::StrCat("Left the external resource to ", *answer.heir)});
    return Release();
  }
  if (state_ == State::kOfferingEarly) {
    if (answer.unexamined &&
        now_ < std::max(memory_.first_seen, deletion_time()) + kLongestWaitForRivals) {
      return End(Outcome::Silent(now_ + absl::Seconds(1)));
    }
    if (answer.waiter) memory_.awaiting_heir_since = std::min(memory_.awaiting_heir_since, now_);
    if (answer.waiter && now_ < memory_.awaiting_heir_since + kQuietHandOver) {
      return End(Outcome::Silent(now_ + absl::Seconds(1)));
    }
    if (!policies_.remove) return Release();
    // Whoever else holds the object may still need its resource.
    if (object_.metadata()["finalizers"].array().size() > 1) return End(Outcome::Silent());
    return Ask(State::kGathering, Gather{});
  }

  if (object_.deleting()) SetReady("Deleting");
  if (answer.waiter) {
    memory_.awaiting_heir_since = std::min(memory_.awaiting_heir_since, now_);
    if (now_ < memory_.awaiting_heir_since + kQuietHandOver) {
      return End(Outcome::Silent(now_ + absl::Seconds(1)));
    }
    return Hold(
        absl::StrFormat("%s %s names the same resource and has not shown that it can take it "
                        "over; its own conditions say why%s",
                        schema_.resource.kind, *answer.waiter,
                        schema_.link ? ". The hold ends within ten minutes" : ""),
        heir_deadline());
  }
  if (leaving_ || Approved() || safeguards_->Covers(kApproveDeletionsUntil, deletion_time())) {
    return Remove();
  }
  return Braking();
}

Request Pass::Braking() {
  const std::vector<std::string>& removals = found_->seen.removals;
  Brake::Case subject{Brake::KeyOf(link_.account), &schema_, object_.metadata()["uid"].id(),
                      static_cast<int>(removals.size())};
  if (object_.deleting())
    return Ask(State::kBraking, AskBrake{std::move(subject), deletion_time()});
  // An approval that is left standing must approve no other removals.
  absl::StrAppend(&subject.uid, "/", Digest(absl::StrJoin(removals, " "), 8));
  if (object_.annotation(kApproveDeletion) == subject.uid) return Writing(Operation::kUpdate);
  return Ask(State::kBraking, AskBrake{std::move(subject), now_});
}

Request Pass::HoldRemovals(std::string_view reason, std::string_view token) {
  return End(Outcome::Problem(
      kDeletionHeld,
      absl::StrFormat("the removal of %d %s is held, since %s. To go on: %s. To go on with all "
                      "that are held: %s",
                      found_->seen.removals.size(),
                      found_->seen.removals.size() == 1 ? "resource" : "links", reason,
                      AnnotateCommand(Address(), kApproveDeletion, token),
                      AnnotateWithNowCommand(config_address_, kApproveDeletionsUntil))));
}

Request Pass::Take(AskBrake::Answer answer, const AskBrake& request) {
  if (!answer.ok()) {
    return End(OutcomeOfKubernetes(answer.status(), {now_, link_.poll_interval, memory_.failures}));
  }
  if (answer->type == Verdict::Type::kWait) return End(Outcome::Silent(answer->at));
  const bool held = answer->type == Verdict::Type::kHold;
  if (!request.deletion) {
    if (!held || safeguards_->Covers(kApproveRecreationsUntil, answer->at)) {
      return Writing(Operation::kCreate);
    }
    SetReady("Unavailable");
    return End(Outcome::Problem(
        "RecreationHeld",
        absl::StrFormat("the external resource is missing and is not being made again, since %s. "
                        "Check what the credential can see. If they are really gone: %s",
                        answer->reason,
                        AnnotateWithNowCommand(config_address_, kApproveRecreationsUntil))));
  }
  if (step_ == Step::kUpdate) {
    // The hold began with its condition, whatever has restarted since.
    const JsonView synced = kube::FindCondition(object_.view(), "Synced");
    const bool known = absl::StrContains(synced["message"].text(), request.subject.uid);
    const absl::Time since =
        known ? ParseTimestamp(synced["lastTransitionTime"].text()) : answer->at;
    if (!held || safeguards_->Covers(kApproveDeletionsUntil, since))
      return Writing(Operation::kUpdate);
    return HoldRemovals(answer->reason, request.subject.uid);
  }
  if (!held) return Remove();
  // After a restart, only the object still knows the reason.
  std::string reason = std::move(answer->reason);
  if (reason.empty()) reason = kube::FindCondition(object_.view(), kDeletionHeld)["message"].text();
  if (reason.empty()) reason = "it is one of too many in an hour";
  object_.SetCondition({kDeletionHeld, true, "TooManyDeletions", reason}, now_);
  return Hold(reason);
}

Request Pass::Remove() {
  const sdk::Observation& seen = found_->seen;
  if (step_ == Step::kLeave) {
    events_.push_back(
        {true, "LeftExternalResource", absl::StrCat("Nothing was deleted: ", seen.frozen)});
    return Release();
  }
  const bool approved =
      Approved() ||
      (object_.deleting() && safeguards_->Covers(kApproveDeletionsUntil, deletion_time()));
  if (!seen.deletion_question.empty() && !approved) return Hold(seen.deletion_question);
  return Writing(Operation::kDelete);
}

Request Pass::Hold(std::string_view reason, absl::Time until) {
  std::string message = absl::StrFormat(
      "%s%s. To delete this one: %s. To keep this one: %s", kHeld, reason,
      AnnotateCommand(Address(), kApproveDeletion, object_.metadata()["uid"].text()),
      ObserveOnlyCommand(Address()));
  if (object_.deleting() && state_ != State::kOfferingLast) {
    absl::StrAppendFormat(&message, ". To delete all that are held: %s. To keep them all: %s",
                          AnnotateWithNowCommand(config_address_, kApproveDeletionsUntil),
                          AnnotateWithNowCommand(config_address_, kOrphanDeletionsUntil));
  }
  return End(Outcome::Problem(kDeletionHeld, std::move(message), until));
}

Request Pass::Take(const Keep::Answer& answer, const Keep& /*request*/) {
  if (answer.ok()) return Release();
  return Failed(Prefix("cannot record the resource that is kept", answer),
                "CannotKeepExternalResource");
}

Request Pass::Release() {
  if (leaving_) return Unbind();
  object_.SetFinalizer(kFinalizer, false);
  return Saving(State::kReleasing);
}

Request Pass::Unbind() {
  binding_.Dissolve(object_);
  StoreBinding();
  memory_ = {.first_seen = memory_.first_seen,
             .saved_binding = memory_.saved_binding,
             .spec_changed = true};
  unverified_ = Unverified::kNo;
  confirming_ = claimed_ = false;
  failed_write_.reset();
  return Saving(State::kSavingBinding);
}

}  // namespace frugal::lifecycle
