// One reconcile of one managed resource, as a state machine that does no I/O. It covers binding,
// ownership, hand-over, deletion, access and the brakes. The controller drives it, and so does
// `plan`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "provider/kube/draft.h"
#include "provider/lifecycle/decide.h"
#include "provider/lifecycle/memory.h"
#include "provider/lifecycle/policies.h"
#include "provider/lifecycle/requests.h"

namespace frugal::lifecycle {

// True while a deletion is held, so that the hold outlives a restart.
bool IsDeletionHeld(JsonView object);
// Whether a deletion or a removal is held, by the brake or for any other reason.
bool AwaitsApproval(JsonView object);
// The policies, or else how a pass ends at once: the object is paused, or they are not supported.
std::variant<Policies, Outcome> PoliciesOf(const kube::Draft& object, bool feature_enabled);

// Marks a new `reconcile-requested-at` as handled. Returns false if there is none.
bool TakeReconcileRequest(kube::Draft& object);

// A pass goes in turns. Each finds the resource, asks Decide for a step and carries it out, until
// there is nothing more to do.
class Pass {
 public:
  // What the pass is waiting for.
  enum class State : uint8_t {
    kNew,
    kOfferingEarly,  // Whether a deleted object has an heir, before any credential is needed.
    kGathering,
    kConnecting,
    kSeekingBound,       // By the binding.
    kSeekingNamed,       // By the external name that the user wrote.
    kSeekingNamesake,    // By what the spec would create.
    kSeekingEditTarget,  // By identity fields that were edited.
    kSeekingEditSource,  // By the binding, to compare with that.
    kSeekingNewName,     // For what a rename would run into.
    kClaiming,
    kOfferingLast,  // Whether there is an heir, just before a delete.
    kBraking,
    kClearing,
    kSavingIntent,  // What must be on record before a write.
    kWriting,
    kSavingResult,   // What the write led to.
    kSavingBinding,  // A binding that the next turn must start from.
    kKeeping,
    kReleasing,
    kPublishing,
    kFinished,
  };

  struct Options {
    bool management_policies = true;
    // Whatever the spec names is taken to be the object's own, as for manifests known to be
    // applied.
    bool trusting = false;
  };

  // The pass edits `object` and `memory`, which outlive it, and touches nothing else.
  Pass(const schema::Schema& schema, kube::Draft& object, Memory& memory, Options options);

  // `driver` has Now(), and a Do for each request but Finish. Do may return an empty optional to
  // abandon the pass.
  template <typename Driver>
  std::optional<Finish> Run(Driver& driver);

  State state() const { return state_; }
  const Binding& binding() const { return binding_; }
  // What the last turn judged, if it came so far.
  const std::optional<Sighting>& found() const { return found_; }
  std::optional<Step> step() const { return step_; }
  const std::vector<Event>& events() const { return events_; }

 private:
  // Why a binding must be checked before it is believed.
  enum class Unverified : uint8_t { kNo, kIncomplete, kMoved, kKept };

  // In pass.cc: getting to a look.
  Request Start();
  Request Turn();
  Request Take(Gather::Answer answer, const Gather& request);
  Request Take(Connect::Answer answer, const Connect& request);
  std::optional<Request> CheckAccount();
  bool MayExist() const;
  Request Ask(State state, Request request);
  Request Saving(State state);
  Request Take(Save::Answer answer, const Save& request);
  Request Saved();
  Request End(Outcome outcome, std::optional<Stake> stake = std::nullopt);
  Request Failed(const absl::Status& error, std::string_view event);

  // In pass_access.cc: the config's access rules.
  std::optional<Request> CheckAccess();
  std::optional<Request> CheckAccessTo(const Sighting& sighting);
  std::optional<Request> AdmitName(const json::object& fields,
                                   std::optional<std::string_view> otherwise);
  Request CannotAdopt();
  bool Vouched() const;

  // In pass_search.cc: which resource is this object's.
  Request Seek();
  Request Seeking(State state, bool first);
  Request Take(Look::Answer answer, const Look& request);
  Request TakeBound(Sighting sighting);
  Request TakeNamesake(Sighting namesake);
  Request Corroborated(bool agrees, std::optional<Sighting> namesake);
  Request TakeEditSource(Sighting old);
  Request Unverifiable();
  Request ObserveFailed(const absl::Status& error);
  bool Edited() const;
  std::optional<Window> OpenCreate() const;
  Title TitleToNamesake(const Sighting& namesake) const;

  // In pass_decide.cc: claiming it, and choosing the step.
  Request Judge(Sighting sighting, Title title);
  Request Take(const Claim::Answer& answer, const Claim& request);
  Facts FactsOf(bool owned_by_another);
  Request Act(const std::optional<std::string>& rival);
  bool DisprovesLostCreate() const;
  void Adopt(const sdk::Identity& identity);
  void Bind();
  void StoreBinding();

  // In pass_write.cc: changing the outside.
  Request Writing(Operation operation);
  Request Take(const Clear::Answer& answer, const Clear& request);
  Request Perform();
  Request Take(Write::Answer answer, const Write& request);
  void CreateFailed(const absl::Status& error);
  Request RecordResult();
  Request WriteEnded();

  // In pass_remove.cc: deleting, handing over and letting go.
  Request Offering(State state);
  Request Take(Offer::Answer answer, const Offer& request);
  Request Take(AskBrake::Answer answer, const AskBrake& request);
  Request Take(const Keep::Answer& answer, const Keep& request);
  Request Remove();
  Request Braking();
  Request HoldRemovals(std::string_view reason, std::string_view token);
  Request Hold(std::string_view reason, absl::Time until = absl::InfiniteFuture());
  Request Release();
  Request Unbind();
  bool Approved() const;
  bool JustDeleted() const;
  absl::Time deletion_time() const;
  absl::Time heir_deadline() const;

  // In pass_report.cc: saying what happened.
  void Show();
  void ShowDrift(const std::string& what, bool lasting);
  Request Settle();
  Request Take(Publish::Answer answer, const Publish& request);
  Request Explain(const Plan& plan, const std::optional<std::string>& rival);
  Request Stop(std::string_view why);
  Outcome Patiently(Outcome outcome) const;
  void SetReady(std::string_view reason, std::string message = "");
  std::string Address() const;
  std::string StartAfreshCommand() const;

  // The object is being deleted, or is a link that is leaving its old endpoints.
  bool removing() const { return object_.deleting() || leaving_; }
  const json::object& declared() const {
    return memory_.initializing ? parameters_.merged : parameters_.declared;
  }

  const schema::Schema& schema_;
  kube::Draft& object_;
  Memory& memory_;
  const Options options_;

  State state_ = State::kNew;
  absl::Time now_;
  int turns_ = 0;
  std::vector<Event> events_;

  // What has been learned.
  Policies policies_;
  Binding binding_;
  Unverified unverified_ = Unverified::kNo;
  std::shared_ptr<const Safeguards> safeguards_;
  std::string config_address_;
  Safeguards::Access access_;
  schema::Parameters parameters_;
  std::vector<schema::Resolution::Followed> followed_;
  sdk::Pins followed_pins_;
  Connect::Link link_{.poll_interval = absl::Minutes(1)};

  // Of this turn.
  json::object sought_;  // The parameters by which the resource is looked for.
  std::optional<Sighting> found_;
  std::optional<Sighting> other_;          // What the other name, or the edit, leads to.
  std::optional<std::string> checked_id_;  // Of an unverified binding, while it is being checked.
  Title title_ = Title::kOurs;
  std::optional<Step> step_;
  Operation operation_ = Operation::kCreate;
  bool looked_twice_ = false;
  bool leaving_ = false;
  bool claimed_ = false;

  // Across turns.
  bool offered_ = false;
  bool kept_tried_ = false;
  bool distrust_ = false;      // The next look must not use what was read before.
  bool confirming_ = false;    // Misses must be fresh.
  bool looked_again_ = false;  // A NotFound has already sent us back once.
  bool reread_ = false;        // Since the deadline of a lost create.
  bool repeats_create_ = false;
  absl::Status write_status_;
  // Reported in place of a second write, if looking again after it changes nothing.
  std::optional<Outcome> failed_write_;
};

template <typename Driver>
std::optional<Finish> Pass::Run(Driver& driver) {
  now_ = driver.Now();
  std::optional<Request> next = Start();
  while (next && !std::holds_alternative<Finish>(*next)) {
    next = std::visit(
        [&]<typename Asked>(const Asked& request) -> std::optional<Request> {
          if constexpr (!std::is_same_v<Asked, Finish>) {
            std::optional<typename Asked::Answer> answer = driver.Do(request);
            now_ = driver.Now();
            if (answer) return Take(*std::move(answer), request);
          }
          return std::nullopt;
        },
        *next);
  }
  return next ? std::optional(std::get<Finish>(*std::move(next))) : std::nullopt;
}

// Hashes of what a write is meant to achieve, to tell when it is being repeated.
std::vector<size_t> GoalsOf(Operation operation,
                            const std::vector<schema::Difference>& differences = {});

}  // namespace frugal::lifecycle
