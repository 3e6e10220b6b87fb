// The steps of a Pass that settle which resource an object stands for.
#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"
#include "provider/lifecycle/commands.h"
#include "provider/lifecycle/naming.h"
#include "provider/lifecycle/pass.h"

namespace frugal::lifecycle {
namespace {

using Misses = observe::Reader::Misses;

// After a restart, for how long since its create a resource still gets its `initProvider`.
constexpr absl::Duration kInitializingFor = absl::Minutes(10);

bool SameResource(const Sighting& a, const Sighting& b) {
  return a.exists() && b.exists() && a.seen.identity->id == b.seen.identity->id;
}

}  // namespace

bool Pass::Edited() const {
  return !EditedFields(schema_, binding_.identity, parameters_.merged).empty() ||
         binding_.notes.pins.Contradicts(followed_pins_);
}

std::optional<Window> Pass::OpenCreate() const {
  const std::optional<absl::Time> pending = UnfinishedCreate(object_);
  if (!pending) return binding_.refused;
  return Window{binding_.refused ? binding_.refused->from : *pending,
                *pending + 2 * link_.timing.create_deadline};
}

Request Pass::Seek() {
  const absl::Time created = ParseTimestamp(object_.annotation(kCreateSucceeded));
  if (!memory_.seen && now_ < created + kInitializingFor) memory_.initializing = true;

  const std::string_view name = object_.annotation(kExternalName);
  const bool pending = UnfinishedCreate(object_).has_value();
  // An external name that appears after a lost create is the answer to "what did it make?".
  const bool named =
      !name.empty() && (!binding_.bound() ||
                        (pending && name != binding_.given_name && name != binding_.external_name));
  if (named) return Seeking(State::kSeekingNamed, /*first=*/true);
  if (!binding_.bound()) return Seeking(State::kSeekingNamesake, /*first=*/true);
  if (object_.deleting() || pending || unverified_ != Unverified::kNo || !Edited()) {
    return Seeking(State::kSeekingBound, /*first=*/true);
  }
  confirming_ = true;
  return Seeking(State::kSeekingEditTarget, /*first=*/true);
}

Request Pass::Seeking(State state, bool first) {
  const bool by_binding = state == State::kSeekingBound || state == State::kSeekingEditSource;
  const bool by_edit = state == State::kSeekingEditTarget;
  const std::string given(object_.annotation(kExternalName));
  const bool recovering =
      UnfinishedCreate(object_) ||
      (binding_.refused && MayExist() && now_ < binding_.refused->until + absl::Minutes(1));
  Look look{.query = {.parameters = by_edit ? parameters_.merged : sought_,
                      .name_to_create = binding_.bound() ? binding_.external_name : given,
                      .deleting = removing(),
                      .manages = policies_.manages(),
                      .may_delete = policies_.remove,
                      .recovering = recovering,
                      .was_refused = recovering && !UnfinishedCreate(object_),
                      .request = std::string(object_.annotation(kReconcileRequestedAt))},
            .notes = binding_.notes,
            .distrust_snapshots = std::exchange(distrust_, false),
            .compare_with = removing() || by_edit ? nullptr : &declared()};
  if (state == State::kSeekingNamed) look.query.external_name = given;
  if (by_binding) {
    std::string_view id = binding_.id;
    if (binding_.lacks_account() && !absl::ConsumePrefix(&id, link_.account.server + "/") &&
        !id.empty()) {
      const std::vector<std::string_view> servers = safeguards_->MovedFrom();
      const auto left = std::ranges::find_if(servers, [&](std::string_view server) {
        return absl::ConsumePrefix(&id, absl::StrCat(server, "/"));
      });
      if (left == servers.end()) return Unverifiable();
      unverified_ = Unverified::kMoved;
    }
    look.query.id = id;
    look.query.external_name = binding_.external_name;
  }
  // A recorded pin outranks a reference, until the edit is followed.
  look.notes.pins.Overlay(followed_pins_);
  if (!by_edit) look.notes.pins.Overlay(binding_.notes.pins);
  if (by_edit) look.notes.memo.clear();
  if (memory_.shown_once != nullptr) look.notes.shown_once = *memory_.shown_once;
  look.wants_created_at =
      !by_binding && !schema_.link &&
      (OpenCreate() || (!access_.may_adopt && !object_.annotation(kCreatePending).empty()));

  if (first && confirming_) {
    look.start_over = MayExist() || !given.empty() ? Misses::kFresh : Misses::kRecent;
  } else if (first) {
    const bool new_link = schema_.link && !binding_.bound() && policies_.create;
    look.start_over = new_link ? Misses::kHinted : Misses::kConfirmed;
  }
  return Ask(state, std::move(look));
}

Request Pass::ObserveFailed(const absl::Status& error) {
  // The Reader now distrusts the parents of whatever was not found.
  if (absl::IsNotFound(error) && !std::exchange(looked_again_, true)) return Turn();
  Outcome outcome = OutcomeOf(Prefix("observe failed", error), "CannotObserveExternalResource",
                              {now_, link_.poll_interval, memory_.failures});
  if (!observe::IsRetriedByObserver(error) || outcome.type != Outcome::Type::kProblem) {
    return End(std::move(outcome));
  }
  // One outage is reported once, whichever of the object's collections happens to fail first.
  const std::string_view reported = kube::FindCondition(object_.view(), "Synced")["message"].text();
  if (std::exchange(memory_.outage, error.code()) == error.code() &&
      reported.starts_with("observe failed")) {
    outcome.message = reported;
  }
  return End(std::move(outcome));
}

Request Pass::Take(Look::Answer answer, const Look& request) {
  if (!answer.ok()) return ObserveFailed(answer.status());
  Sighting sighting = *std::move(answer);
  if (state_ == State::kSeekingNewName) {
    if (!sighting.exists() || SameResource(sighting, *found_)) return Writing(Operation::kUpdate);
    return End(Outcome::Problem(
        "CannotUpdateExternalResource",
        absl::StrFormat("cannot rename \"%s\": \"%s\" already has that name; choose another name, "
                        "or free that one",
                        found_->seen.identity->external_name,
                        sighting.seen.identity->external_name)));
  }
  // A look that only checks a name says nothing about what the object may have.
  const bool only_checks = state_ == State::kSeekingEditSource || (found_ && found_->exists());
  if (auto refusal = only_checks ? std::nullopt : CheckAccessTo(sighting))
    return *std::move(refusal);

  switch (state_) {
    case State::kSeekingEditTarget:
      other_ = std::move(sighting);
      leaving_ = schema_.link;
      return Seeking(State::kSeekingEditSource, /*first=*/false);
    case State::kSeekingEditSource:
      return TakeEditSource(std::move(sighting));
    case State::kSeekingNamesake:
      return TakeNamesake(std::move(sighting));
    case State::kSeekingBound:
      if (unverified_ == Unverified::kNo) return TakeBound(std::move(sighting));
      break;
    default:
      if (schema_.link) return Judge(std::move(sighting), Title::kOurs);
      // Nothing is adopted in order to be deleted.
      if (object_.deleting()) return TakeNamesake(std::move(sighting));
  }

  // What was found by an external name, or by a binding that is in doubt, must agree with the spec.
  const bool named = state_ == State::kSeekingNamed;
  const bool exact = sighting.exists() && !sighting.seen.elsewhere &&
                     (named || unverified_ == Unverified::kMoved ||
                      sighting.seen.identity->id == request.query.id);
  const bool status_agrees =
      unverified_ == Unverified::kIncomplete &&
      JsonView(object_.stored())["status"]["boundTo"]["id"].text() == binding_.id;
  if (!named) {
    // A resource that is being made again is meant to be missing.
    const bool remaking = !sighting.exists() && UnfinishedCreate(object_) &&
                          (status_agrees || unverified_ == Unverified::kMoved);
    if (!exact && !remaking) return Unverifiable();
  }
  found_ = std::move(sighting);
  if (!named) checked_id_ = request.query.id;
  if (status_agrees || unverified_ == Unverified::kMoved ||
      (exact && NamesMatch(schema_, sought_, found_->seen.fields) == true)) {
    return Corroborated(/*agrees=*/true, std::nullopt);
  }
  return Seeking(State::kSeekingNamesake, /*first=*/false);
}

Request Pass::TakeBound(Sighting sighting) {
  // A link is the same whoever made it, so it has no namesake.
  if (sighting.exists() || schema_.link || !policies_.manages()) {
    return Judge(std::move(sighting), Title::kOurs);
  }
  found_ = std::move(sighting);
  return Seeking(State::kSeekingNamesake, /*first=*/false);
}

Title Pass::TitleToNamesake(const Sighting& namesake) const {
  if (!namesake.exists() || schema_.link || namesake.seen.marked_ours || namesake.seen.singleton ||
      options_.trusting) {
    return Title::kOurs;
  }
  // The look by the binding was only behind.
  if (namesake.seen.identity->id == binding_.id) return Title::kOurs;
  const std::optional<Window> open = OpenCreate();
  if (open && namesake.created_at && *namesake.created_at >= open->from &&
      *namesake.created_at <= open->until) {
    return Title::kOurs;
  }
  const bool pending = UnfinishedCreate(object_).has_value();
  if (safeguards_->adopts_by_natural_key() && policies_.manages() && !binding_.bound() &&
      (!object_.deleting() || pending)) {
    return Title::kOurs;
  }
  return pending && !namesake.created_at ? Title::kUnclear : Title::kStranger;
}

Request Pass::TakeNamesake(Sighting namesake) {
  const std::string& key = namesake.seen.natural_key;
  if (found_ && found_->exists()) {
    // With no key the spec gives no name, unless it names a parent that is not there.
    const bool agrees = key.empty()
                            ? NamesMatch(schema_, sought_, found_->seen.fields) != false
                            : key == found_->seen.natural_key || SameResource(namesake, *found_);
    looked_twice_ = true;
    return Corroborated(agrees, std::move(namesake));
  }
  // What merely has the spec's name is not what an observer's external name asks for.
  if (found_ && !policies_.manages()) return Judge(*std::move(found_), Title::kOurs);
  if (found_ && !binding_.bound() && !safeguards_->adopts_by_natural_key() && !key.empty() &&
      !found_->seen.natural_key.empty() && key != found_->seen.natural_key) {
    return Corroborated(/*agrees=*/false, std::move(namesake));
  }
  if (found_ && key.empty() && !namesake.exists() && !found_->seen.natural_key.empty()) {
    return Judge(*std::move(found_), Title::kOurs);
  }

  const Title title = TitleToNamesake(namesake);
  return Judge(std::move(namesake), title);
}

Request Pass::Corroborated(bool agrees, std::optional<Sighting> namesake) {
  if (checked_id_) {
    if (!agrees) return Unverifiable();
    unverified_ = Unverified::kNo;
    binding_.account = link_.account;
    binding_.id = *checked_id_;
    return TakeBound(*std::move(found_));
  }
  if (agrees || options_.trusting) return Judge(*std::move(found_), Title::kOurs);
  other_ = std::move(found_);
  return Judge(*std::move(namesake), Title::kDisputed);
}

Request Pass::Unverifiable() {
  if (unverified_ == Unverified::kKept) {
    unverified_ = Unverified::kNo;
    binding_ = {};
    return Turn();
  }
  const std::string why = absl::StrFormat(
      "this object is bound to %s, and %s has no such resource that the status or the spec's name "
      "bears out",
      binding_.Locator(), link_.account.Name());
  if (object_.deleting()) {
    events_.push_back({true, "LeftExternalResource", absl::StrCat("Nothing was deleted: ", why)});
    return Release();
  }
  return Stop(absl::StrCat(why, ". Check the config and the spec's name"));
}

// The object now names its parents or endpoints differently. That may be another spelling, or
// another resource.
Request Pass::TakeEditSource(Sighting old) {
  const sdk::Observation& next = other_->seen;
  const bool same_place =
      old.exists() ? SameResource(old, *other_)
                   : !next.natural_key.empty() && next.natural_key == old.seen.natural_key;
  if (same_place) {
    binding_.identity = schema::IdentityOf(schema_.parameters, parameters_.merged);
    binding_.notes.pins = other_->notes.pins;
    StoreBinding();

    return Turn();
  }
  if (old.exists() && !schema_.link) {
    return Stop(absl::StrFormat(
        "this object manages \"%s\" and cannot be pointed at something else by editing the fields "
        "that identify it. Undo the edit, or make a new object",
        old.seen.identity->external_name));
  }
  // The old link stays until its successor can be made.
  if (old.exists() && policies_.manages() && !other_->exists() && !next.obstacle.empty()) {
    return End(Outcome::Problem("CannotCreateExternalResource", next.obstacle));
  }
  return schema_.link && policies_.remove ? Judge(std::move(old), Title::kOurs) : Unbind();
}

}  // namespace frugal::lifecycle
