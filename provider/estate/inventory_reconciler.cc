// Reports what is undeclared, and takes undeclared access away.
#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "provider/base/json_values.h"
#include "provider/controller/group.h"
#include "provider/estate/reconcilers.h"
#include "provider/estate/round.h"
#include "provider/estate/strays.h"
#include "provider/lifecycle/commands.h"

namespace frugal::estate {
namespace {

using lifecycle::kDeletionHeld;
using lifecycle::Outcome;

const Gauges kUndeclared("frugal_undeclared_resources",
                         "Resources that an Inventory finds undeclared.");

constexpr std::string_view kTooMany = "TooManyDeletions";
constexpr std::string_view kTooManyInWords = "that would be too many deletions in an hour";
constexpr size_t kMostEvents = 10;
// After this many the round ends, which shows the progress and lets other objects have a turn.
constexpr size_t kMostRemovals = 25;

std::string DigestOf(const std::vector<const Stray*>& strays) {
  std::set<std::string> handles;
  for (const Stray* stray : strays) handles.insert(stray->Handle());
  return Digest(absl::StrJoin(handles, "\n"), 10);
}

json::array Listed(const std::vector<Stray>& strays) {
  json::array list;
  for (const Stray& stray : strays) {
    if (list.size() == kMostShown) break;
    json::object entry = {{"kind", stray.kind()}, {"externalName", stray.name()}};
    const std::vector<std::string>& names = stray.found.candidate.names;
    if (names.size() > 1) entry["within"] = absl::StrJoin(names.begin(), names.end() - 1, "/");
    if (!stray.note.empty()) entry["note"] = stray.note;
    list.emplace_back(std::move(entry));
  }
  return list;
}

class InventoryRound : public Round {
 public:
  // A restart loses this, which only makes every removal wait its time again.
  struct Memory : Vigil {
    struct Suspect {
      absl::Time since = absl::InfiniteFuture();  // From when it has been removable.
      bool cleared = false;                       // By the brake, or by someone's approval.
      int attempts = 0;
      absl::Time retry_at = absl::InfinitePast();
      std::string trouble;  // What its last removal met.
    };

    using Vigil::Vigil;

    absl::flat_hash_map<std::string, Suspect> suspects;      // By handle.
    std::set<std::pair<std::string, std::string>> at_brake;  // The accounts and UIDs of its cases.
    std::set<std::string> counted_kinds;
    std::optional<size_t> credential;
    std::optional<std::string> armed;  // Outranks the status, which may be a write behind.
  };

  InventoryRound(controller::Visit& visit, Memory& memory)
      : Round(visit, memory), memory_(memory) {}

 private:
  void Interrupted() override {
    for (auto& [handle, suspect] : memory_.suspects) suspect.since = absl::InfiniteFuture();
  }

  Outcome Work(const Site& site) override {
    absl::StatusOr<InventorySpec> spec =
        InventorySpec::Parse(object_.spec()["forProvider"], site.backend, *safeguards_);
    if (!spec.ok()) {
      Interrupted();
      return Outcome::Problem("CannotObserveExternalResource",
                              std::string(spec.status().message()));
    }
    spec_ = *std::move(spec);
    strays_ = FindStrays(site, spec_, *this, *safeguards_, JsonView(metadata_)["namespace"].text());
    if (const absl::Status following = group_.CheckFollowing(); !following.ok())
      strays_.gaps.push_back({"cannot follow the objects", "Kubernetes", following});
    if (!strays_.gaps.empty()) {
      Interrupted();
      Outcome outcome = OutcomeOf(strays_.gaps);
      // A count that fell during an outage would end its alert.
      const int64_t before =
          object_.view()["status"]["atProvider"]["undeclared"].integer().value_or(0);
      if (outcome.type != Outcome::Type::kSilent &&
          std::cmp_greater(strays_.undeclared.size(), before))
        Report();
      return outcome;
    }
    Arm(site);
    object_.RemoveCondition("UpToDate");
    Outcome outcome = spec_.removes ? Sweep(site) : Outcome();
    if (!held_) object_.RemoveCondition(kDeletionHeld);
    ForgetOldCases();
    Report();
    return outcome;
  }

  std::string armed() const {
    return memory_.armed.value_or(object_.view()["status"]["atProvider"]["armed"].id());
  }

  // Being armed holds for one object, scope, account and caller. It also ends when someone keeps
  // the resources of deleted objects, since those are meant to come back.
  void Arm(const Site& site) {
    json::object scope = object_.spec()["forProvider"].object();
    for (const char* field : {"action", "removeAfter"}) scope.erase(field);
    // An API with an account for each collection has nothing that can be removed.
    const sdk::Account account = site.session.AccountOf({}, site.reader).value_or(sdk::Account());
    basis_ = Digest(CanonicalText(json::value{
                        JsonView(metadata_)["uid"].text(), scope, lifecycle::Brake::KeyOf(account),
                        visit_.config().lane(), site.session.channel().Principal(),
                        safeguards_->annotation(lifecycle::kOrphanDeletionsUntil)}),
                    16);

    absl::flat_hash_map<std::string, Memory::Suspect> suspects;
    bool any_new = false;
    for (const Stray& stray : strays_.undeclared) {
      const auto known = memory_.suspects.extract(stray.Handle());
      any_new = any_new || known.empty();
      Memory::Suspect& suspect = suspects[stray.Handle()] =
          known.empty() ? Memory::Suspect() : known.mapped();
      suspect.since = std::min(suspect.since, visit_.Now());
      if (!stray.removable()) suspect = {};
    }
    memory_.suspects = std::move(suspects);
    // A new credential may see what the old one could not.
    const size_t credential = visit_.connection().credential;
    const bool sees_more = any_new && memory_.credential.value_or(credential) != credential;
    memory_.credential = credential;
    memory_.armed = strays_.undeclared.empty() || (armed() == basis_ && !sees_more) ? basis_ : "";
  }

  Outcome Sweep(const Site& site) {
    std::vector<const Stray*> removable;
    for (const Stray& stray : strays_.undeclared) {
      if (stray.removable()) removable.push_back(&stray);
    }
    if (removable.empty()) return {};
    if (const std::string_view why =
            Restraint(policies_.remove, "spec.managementPolicies does not allow Delete");
        !why.empty()) {
      object_.SetCondition(
          {"UpToDate", false, "UpdateRestricted", absl::StrCat("nothing is removed: ", why)},
          visit_.Now());
      Interrupted();
      return {};
    }
    // It covers just what was found, so one that is left standing approves nothing later.
    token_ = absl::StrCat(JsonView(metadata_)["uid"].text(), "/", DigestOf(removable));
    if (object_.annotation(lifecycle::kApproveDeletion) == token_) {
      memory_.armed = basis_;
      for (const Stray* stray : removable) SuspectOf(*stray).cleared = true;
    }
    if (armed() != basis_) {
      Hold("NotYetArmed",
           "this Inventory has yet to find nothing undeclared with its present scope and "
           "credential, so objects may still be missing");
      return {};
    }

    Outcome outcome;
    std::vector<const Stray*> due;
    for (const Stray* stray : removable) {
      const Memory::Suspect& suspect = SuspectOf(*stray);
      const absl::Time at = std::max(suspect.since + spec_.remove_after, suspect.retry_at);
      if (at <= visit_.Now()) due.push_back(stray);
      if (at > visit_.Now()) outcome.at = std::min(outcome.at, at);
    }
    // Waiting must not end a hold, though the brake's hour passes and the provider restarts.
    if (kube::FindCondition(object_.view(), kDeletionHeld)["reason"].text() == kTooMany &&
        std::ranges::any_of(removable, [&](const Stray* stray) { return !IsCleared(*stray); })) {
      Hold(kTooMany, kTooManyInWords);
      std::erase_if(due, [&](const Stray* stray) { return !IsCleared(*stray); });
    }
    const absl::StatusOr<absl::Time> again = AskBrake(due);
    if (!again.ok()) return Failed(again.status(), "");
    outcome.at = std::min(outcome.at, *again);
    std::erase_if(due, [&](const Stray* stray) { return !IsCleared(*stray); });
    due.resize(std::min(due.size(), kMostRemovals));
    if (const absl::Status status = RemoveAll(site, due); !status.ok())
      return Failed(status, "CannotDeleteExternalResource");
    if (!due.empty()) outcome.at = visit_.Now();

    for (Stray& stray : strays_.undeclared) {
      const std::string& trouble = SuspectOf(stray).trouble;
      if (trouble.empty()) continue;
      stray.note = trouble;
      if (outcome.type != Outcome::Type::kProblem)
        outcome = Outcome::Problem(
            "CannotDeleteExternalResource",
            absl::StrFormat("cannot remove %s %s: %s", stray.kind(), stray.name(), trouble),
            outcome.at);
    }
    return outcome;
  }

  Memory::Suspect& SuspectOf(const Stray& stray) { return memory_.suspects.at(stray.Handle()); }

  bool IsCleared(const Stray& stray) {
    const Memory::Suspect& suspect = SuspectOf(stray);
    return suspect.cleared || safeguards_->Covers(lifecycle::kApproveDeletionsUntil,
                                                  suspect.since + spec_.remove_after);
  }

  void Hold(std::string_view reason, std::string_view why) {
    const std::string message = absl::StrFormat(
        "removal is held, since %s. Check status.atProvider.found, and to remove the access there: "
        "%s",
        why,
        lifecycle::AnnotateCommand(
            lifecycle::AddressOf(visit_.controller().resource(), visit_.entry().key()),
            lifecycle::kApproveDeletion, token_));
    if (kube::FindCondition(object_.view(), kDeletionHeld)["reason"].text() != reason)
      visit_.Emit({true, kDeletionHeld, message});
    object_.SetCondition({kDeletionHeld, true, reason, message}, visit_.Now());
    held_ = true;
  }

  // Clears those that may go, and says when to ask again.
  absl::StatusOr<absl::Time> AskBrake(const std::vector<const Stray*>& due) {
    std::map<const sdk::Kind*, std::vector<const Stray*>> by_kind;
    for (const Stray* stray : due) {
      if (!IsCleared(*stray)) by_kind[stray->found.kind].push_back(stray);
    }
    absl::Time again = absl::InfiniteFuture();
    std::vector<std::pair<lifecycle::Brake::Case, const std::vector<const Stray*>*>> cases;
    for (const auto& [kind, strays] : by_kind) {
      // What is put back and removed again counts again.
      const std::string uid =
          absl::StrCat(JsonView(metadata_)["uid"].text(), "/", DigestOf(strays), "-",
                       absl::ToUnixSeconds(SuspectOf(*strays.front()).since));
      const lifecycle::Brake::Case subject{lifecycle::Brake::KeyOf(strays.front()->found.account),
                                           &kind->schema, uid, static_cast<int>(strays.size())};
      at_brake_.emplace(subject.account, uid);
      cases.emplace_back(subject, &strays);
    }
    ForgetOldCases();
    for (const auto& [subject, strays] : cases) {
      ASSIGN_OR_RETURN(const lifecycle::Verdict verdict,
                       visit_.config().JudgeDeletion(subject, visit_.Now()));
      using Type = lifecycle::Verdict::Type;
      if (verdict.type == Type::kWait) {
        again = std::min(again, verdict.at);

        continue;
      }
      if (verdict.type == Type::kHold) Hold(kTooMany, kTooManyInWords);
      for (const Stray* stray : *strays) SuspectOf(*stray).cleared = verdict.type == Type::kGo;
    }
    return again;
  }

  void ForgetOldCases() {
    for (const auto& old : std::exchange(memory_.at_brake, at_brake_)) {
      if (!at_brake_.contains(old)) group_.brake().Forget(old.first, old.second);
    }
  }

  // Each goes only if a fresh read finds it, and after that no object does.
  absl::Status RemoveAll(const Site& site, const std::vector<const Stray*>& due) {
    for (const Stray* stray : due) {
      observe::Subscription subscription([] {});
      observe::Reader reader(visit_.connection().observer, subscription, visit_.poll_interval());
      RETURN_IF_ERROR(Clear());
      const absl::Status status = Remove(site, *stray, reader);
      if (ThrottleEnd(status) || absl::IsCancelled(status) || absl::IsAborted(status))
        return status;
      Memory::Suspect& suspect = SuspectOf(*stray);
      suspect.retry_at =
          visit_.Now() + Backoff(++suspect.attempts,
                                 2 * site.session.timing().read_lag + absl::Seconds(1),
                                 absl::Hours(1));
      suspect.trouble = visit_.redactor().Error(status).message();
      if (status.ok() && suspect.attempts > 1)
        suspect.trouble = "it is still there after a delete that the API accepted";
    }
    return absl::OkStatus();
  }

  absl::Status Remove(const Site& site, const Stray& stray, observe::Reader& reader) {
    const sdk::Candidate& candidate = stray.found.candidate;
    json::object parameters = schema::MergeBeneath(candidate.parameters, candidate.probes);
    if (stray.at_most != nullptr) ApplyMergePatch(parameters, *stray.at_most);
    reader.DistrustAll();
    sdk::Inspection inspection(site.MeansFor(*stray.found.kind, reader),
                               {.parameters = std::move(parameters),
                                .external_name = candidate.external_name,
                                .deleting = true,
                                .sweeping = true},
                               {});
    ASSIGN_OR_RETURN(const sdk::Observation seen, inspection.Observe());
    if (!seen.identity || seen.identity->id != stray.found.seen.identity->id)
      return absl::OkStatus();
    if (!seen.frozen.empty()) return absl::FailedPreconditionError(seen.frozen);

    Declarations declarations(*this, site.backend, *safeguards_);
    const Strays still = SortOut({stray.found}, declarations);
    if (still.undeclared.empty() || !still.undeclared.front().removable() ||
        still.undeclared.front().at_most != stray.at_most)
      return absl::AbortedError("an object has come to declare it");
    RETURN_IF_ERROR(group_.CheckFollowing());

    const lifecycle::Write write{
        .operation = lifecycle::Operation::kDelete,
        .differences = {{.path = stray.kind(), .observed = json::string(stray.name())}},
        .cause = "undeclared"};
    const absl::Status status = visit_
                                    .Audited(write,
                                             [&] {
                                               sdk::Written written = inspection.Delete();
                                               written.identity = seen.identity;
                                               return written;
                                             })
                                    .status;
    reader.Wrote();
    if (!status.ok()) return absl::IsNotFound(status) ? absl::OkStatus() : status;
    *visit_.connection().has_written = true;
    visit_.Emit(
        {true, "RemovedUndeclared", absl::StrFormat("Removed %s %s", stray.kind(), stray.name())});
    return absl::OkStatus();
  }

  void Report() {
    json::array found = Listed(strays_.undeclared);
    const JsonView before = object_.view()["status"]["atProvider"];
    size_t events = 0;
    for (const JsonView entry : found) {
      const bool known = std::ranges::any_of(before["found"].array(), [&](JsonView old) {
        return old["kind"].text() == entry["kind"].text() &&
               old["externalName"].text() == entry["externalName"].text();
      });
      if (!known && events++ < kMostEvents)
        visit_.Emit({true, "Undeclared",
                     absl::StrFormat("%s %s exists, and no object declares it",
                                     entry["kind"].text(), entry["externalName"].text())});
    }
    const size_t total = strays_.undeclared.size();
    if (events > kMostEvents ||
        (events == 0 && std::cmp_greater(total, before["undeclared"].integer().value_or(0))))
      visit_.Emit({true, "Undeclared", absl::StrCat(total, " resources are undeclared")});

    std::map<std::string, size_t> counts;
    for (const Stray& stray : strays_.undeclared)
      ++counts[*memory_.counted_kinds.insert(stray.kind()).first];
    memory_.counted_kinds.insert(spec_.wanted.kinds.begin(), spec_.wanted.kinds.end());
    for (const std::string& kind : memory_.counted_kinds)
      memory_.Measure(kUndeclared, kind, counts[kind]);
    Show({{"undeclared", total},
          {"found", std::move(found)},
          {"declaredElsewhere", strays_.elsewhere.size()},
          {"elsewhere", Listed(strays_.elsewhere)},
          {"armed", armed()}});
  }

  Memory& memory_;
  InventorySpec spec_;
  Strays strays_;
  std::string basis_;
  std::string token_;
  bool held_ = false;
  std::set<std::pair<std::string, std::string>> at_brake_;
};

}  // namespace

std::unique_ptr<controller::Reconciler> MakeInventoryReconciler(const schema::Schema& schema) {
  return std::make_unique<RoundReconciler<InventoryRound>>(schema);
}

}  // namespace frugal::estate
