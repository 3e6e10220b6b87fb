#include "provider/lifecycle/pass.h"

#include <algorithm>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "provider/base/clock.h"
#include "provider/lifecycle/commands.h"
#include "provider/lifecycle/naming.h"

namespace frugal::lifecycle {
namespace {

// A create takes four turns and a move six, so this many means that something is flapping.
constexpr int kMostTurns = 16;
// For how long after a refusal its create may still show up.
constexpr absl::Duration kRefusalShowsWithin = absl::Minutes(1);

}  // namespace

std::variant<Policies, Outcome> PoliciesOf(const kube::Draft& object, bool feature_enabled) {
  const absl::StatusOr<Policies> policies =
      Policies::Parse(object.spec()["managementPolicies"], feature_enabled);
  if (object.annotation(kPaused) == "true" || (policies.ok() && !policies->observe)) {
    return Outcome{.type = Outcome::Type::kPaused};
  }
  if (policies.ok()) return *policies;
  return Outcome::Problem("CannotUseInvalidManagementPolicy",
                          std::string(policies.status().message()));
}

bool TakeReconcileRequest(kube::Draft& object) {
  const std::string token(object.annotation(kReconcileRequestedAt));
  if (token.empty() || token == object.view()["status"]["lastHandledReconcileAt"].text())
    return false;
  object.mutable_status()["lastHandledReconcileAt"] = token;
  return true;
}

Pass::Pass(const schema::Schema& schema, kube::Draft& object, Memory& memory, Options options)
    : schema_(schema), object_(object), memory_(memory), options_(options) {}

Request Pass::Ask(State state, Request request) {
  state_ = state;
  return request;
}

Request Pass::Start() {
  const std::variant<Policies, Outcome> policies =
      PoliciesOf(object_, options_.management_policies);
  if (const Outcome* const outcome = std::get_if<Outcome>(&policies)) {
    // It may yet want what another object is about to delete.
    policies_ = Policies::Parse(object_.spec()["managementPolicies"]).value_or(Policies());
    binding_ = Binding::Of(object_.stored());
    return End(*outcome);
  }
  policies_ = std::get<Policies>(policies);
  if (object_.deleting() && !object_.HasFinalizer(kFinalizer))
    return End(Outcome::Silent(), Stake());

  if (object_.view()["status"]["observedGeneration"].integer() !=
      object_.metadata()["generation"].integer()) {
    memory_.spec_changed = true;
  }
  // After a restart, the status says whether the last create has been seen.
  const JsonView ready = kube::FindCondition(object_.view(), "Ready");
  if (ready["status"].text() == "True" && memory_.written == nullptr &&
      ParseTimestamp(ready["lastTransitionTime"].text()) >=
          ParseTimestamp(object_.annotation(kCreateSucceeded))) {
    memory_.seen = true;
  }
  binding_ = Binding::Recover(object_);
  return memory_.unsaved != nullptr ? RecordResult() : Turn();
}

bool Pass::MayExist() const {
  return binding_.bound() || UnfinishedCreate(object_) ||
         (binding_.refused && now_ < binding_.refused->until + kRefusalShowsWithin);
}

Request Pass::Turn() {
  if (++turns_ > kMostTurns) {
    return Failed(absl::UnavailableError("the external resource keeps changing"), "");
  }
  found_.reset();
  other_.reset();
  checked_id_.reset();
  leaving_ = looked_twice_ = false;
  if (MayExist() && object_.annotation(kStartAfresh) == binding_.AfreshToken()) {
    events_.push_back({false, "StartedAfresh", absl::StrCat("Let go of ", binding_.AfreshToken())});
    ++binding_.fresh_starts;
    return Unbind();
  }
  if (!object_.deleting()) return Ask(State::kGathering, Gather{});
  if (!MayExist() || !policies_.manages()) return Release();
  return std::exchange(offered_, true) ? Ask(State::kGathering, Gather{})
                                       : Offering(State::kOfferingEarly);
}

Request Pass::Take(Gather::Answer answer, const Gather& /*request*/) {
  if (answer.safeguards.ok()) {
    safeguards_ = *std::move(answer.safeguards);
    config_address_ = std::move(answer.config_address);
    if (std::optional<Request> refusal = AdmitName({}, std::nullopt)) return *std::move(refusal);
  }
  absl::Status unresolved = answer.resolution.status();
  if (unresolved.ok() && !MayExist()) unresolved = answer.resolution->lost;
  if (const absl::Status& error = unresolved; !error.ok()) {
    if (absl::IsCancelled(error)) return End(Outcome::Silent());
    if (IsAmbiguous(error) || ThrottleEnd(error)) return Failed(error, "");
    // A target that is on its way is no cause for a warning.
    return End(
        Patiently(Outcome::Problem(absl::IsNotFound(error) ? "CannotResolveResourceReferences" : "",
                                   absl::StrCat("cannot resolve references: ", error.message()))));
  }
  schema::Resolution& resolution = *answer.resolution;
  if (resolution.spec) object_.mutable_spec() = *std::move(resolution.spec);
  if (!object_.deleting()) object_.SetAnnotation(schema::kResolved, resolution.record);
  parameters_ = std::move(resolution.parameters);
  followed_ = std::move(resolution.followed);

  if (const absl::Status& error = answer.safeguards.status(); !error.ok()) {
    if (absl::IsCancelled(error)) return End(Outcome::Silent());
    return End(Outcome::Problem("CannotConnectToProvider",
                                absl::StrCat("connect failed: ", error.message())));
  }
  // Keeping needs no credential, which may have gone with the namespace.
  if (object_.deleting() && binding_.bound() && !Approved() &&
      safeguards_->Covers(kOrphanDeletionsUntil, deletion_time())) {
    if (std::optional<Request> refusal = CheckAccess()) return *std::move(refusal);
    return binding_.bound() && !binding_.lacks_account() ? Ask(State::kKeeping, Keep{&binding_})
                                                         : Release();
  }
  const std::string_view name = object_.annotation(kExternalName);
  if (answer.kept && !MayExist() && binding_.serial == 0 && !std::exchange(kept_tried_, true) &&
      (name.empty() || name == answer.kept->given_name || name == answer.kept->external_name)) {
    binding_ = *std::move(answer.kept);
    binding_.given_name = name;
    unverified_ = Unverified::kKept;
  }
  if (std::optional<Request> refusal = CheckAccess()) return *std::move(refusal);

  // What is deleted, checked or was perhaps created is what was recorded, whatever the spec has
  // been edited to since.
  sought_ = parameters_.merged;
  if (object_.deleting() || OpenCreate() || binding_.bound()) {
    ApplyMergePatch(sought_, EditedFields(schema_, binding_.identity, parameters_.merged));
  }
  if (UnfinishedCreate(object_)) {
    ApplyMergePatch(sought_, EditedFields(schema_, binding_.creating, parameters_.merged));
  } else if (!binding_.bound() && !object_.deleting() && sought_ != parameters_.merged) {
    binding_.refused.reset();
    sought_ = parameters_.merged;
  }
  return Ask(State::kConnecting, Connect{&sought_});
}

Request Pass::Take(Connect::Answer answer, const Connect& /*request*/) {
  if (observe::IsRetriedByObserver(answer.link.status()))
    return ObserveFailed(answer.link.status());
  if (const absl::Status error = Prefix("connect failed", answer.link.status()); !error.ok()) {
    if (!answer.lasting || absl::IsCancelled(error))
      return Failed(error, "CannotConnectToProvider");
    return End(Outcome::Problem("CannotConnectToProvider", std::string(error.message())));
  }
  link_ = *std::move(answer.link);
  followed_pins_ = {};
  if (std::optional<Request> stop = CheckAccount()) return *std::move(stop);
  for (const schema::Resolution::Followed& target : followed_) {
    std::string_view id = target.locator;
    if (absl::ConsumePrefix(&id, link_.account.server + "/")) {
      followed_pins_.Set(target.kind, target.value, id);
    } else if (!id.empty()) {
      // Its name may be a stranger's here.
      return End(
          Outcome::Problem("CannotResolveResourceReferences",
                           absl::StrFormat("cannot resolve references: the %s \"%s\" is not in %s; "
                                           "give both objects a config for the same server",
                                           target.kind, target.value, link_.account.server)));
    }
  }

  if (TakeReconcileRequest(object_)) {
    events_.push_back(
        {false, "ReconcileRequestHandled", "Reading the external resource again, as requested"});
    distrust_ = true;
    memory_.written = nullptr;
  }
  return Seek();
}

std::optional<Request> Pass::CheckAccount() {
  const sdk::Account& here = link_.account;
  if (!binding_.bound() && !UnfinishedCreate(object_)) {
    if (!binding_.account.SameAs(here)) binding_.refused.reset();
    if (!binding_.refused) binding_.notes = {};
    return std::nullopt;
  }
  if (binding_.lacks_account()) {
    if (!binding_.id.empty()) unverified_ = Unverified::kIncomplete;
    return std::nullopt;
  }
  if (binding_.account.SameAs(here)) return std::nullopt;
  if (unverified_ == Unverified::kKept) return Unverifiable();
  if (safeguards_->SaysMoved(binding_.account, here)) {
    unverified_ = Unverified::kMoved;
    return std::nullopt;
  }
  return Stop(absl::StrFormat(
      "this object is bound to a resource in %s, but its config now leads to %s%s. Point it back, "
      "or if the same account has moved: %s",
      binding_.account.Name(), here.Name(),
      here.Name() == binding_.account.Name() ? ", which is another of the same name" : "",
      AnnotateCommand(config_address_, kMovedFrom, binding_.account.Name())));
}

Request Pass::Saving(State state) {
  state_ = state;
  std::optional<json::object> patch = object_.ObjectPatch();
  if (!patch) return Saved();
  if (state == State::kSavingResult) {
    // Nothing that anyone has done to the object meanwhile makes this untrue.
    Child(*patch, "metadata").erase("resourceVersion");
    Child(*patch, "metadata")["uid"] = object_.metadata()["uid"].text();
  }
  return Save{*std::move(patch)};
}

Request Pass::Take(Save::Answer answer, const Save& /*request*/) {
  if (!answer.ok()) {
    object_ = kube::Draft(object_.stored());
    return End(OutcomeOfKubernetes(answer.status(), {now_, link_.poll_interval, memory_.failures}));
  }
  object_.Saved(*std::move(answer));
  return Saved();
}

Request Pass::Saved() {
  if (state_ == State::kSavingIntent) return Perform();
  if (state_ == State::kSavingResult) return WriteEnded();
  if (state_ == State::kSavingBinding) return Turn();
  return Ask(State::kFinished,
             Finish{.outcome = Outcome::Silent(), .stake = Stake(), .released = true});
}

Request Pass::End(Outcome outcome, std::optional<Stake> stake) {
  // An object that cannot look yet may still be meant to inherit what it names.
  const bool bound = MayExist() && unverified_ != Unverified::kKept;
  if (!stake && !claimed_ && !bound) {
    stake.emplace();
    if (policies_.manages() && !object_.deleting()) {
      std::ranges::copy(IntentsOf(schema_, object_.view()), std::back_inserter(stake->names));
    }
  }
  return Ask(State::kFinished, Finish{.outcome = std::move(outcome), .stake = std::move(stake)});
}

Request Pass::Failed(const absl::Status& error, std::string_view event) {
  return End(OutcomeOf(error, event, {now_, link_.poll_interval, memory_.failures}));
}

}  // namespace frugal::lifecycle
