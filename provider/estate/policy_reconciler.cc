// Reports, or puts right, what differs from a policy.
#include <algorithm>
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
#include "provider/estate/policy.h"
#include "provider/estate/reconcilers.h"
#include "provider/estate/round.h"
#include "provider/lifecycle/pass.h"

namespace frugal::estate {
namespace {

using lifecycle::Outcome;

const Gauges kDiffering("frugal_policy_differing_resources",
                        "Resources that differ from a policy.");

constexpr std::string_view kCannotUpdate = "CannotUpdateExternalResource";
// After this many the round ends, which shows the progress and lets other objects have a turn.
constexpr int kMostWrites = 50;

void AddFinding(json::array& list, const Departure& departure,
                std::map<std::string, std::string> reasons) {
  if (list.size() == kMostShown) return;
  json::array fields;
  std::set<std::string> notes;
  for (auto& [field, reason] : reasons) {
    fields.emplace_back(field);
    if (!reason.empty()) notes.insert(std::move(reason));
  }
  json::object finding = {{"name", departure.name()}, {"fields", std::move(fields)}};
  if (!notes.empty()) finding["note"] = absl::StrJoin(notes, ". ");
  list.emplace_back(std::move(finding));
}

class PolicyRound : public Round {
 public:
  struct Memory : Vigil {
    // A write that no read has borne out yet.
    struct Attempt {
      sdk::Changes changes;
      int count = 0;
      absl::Time retry_at = absl::InfinitePast();
      std::string trouble;
    };

    using Vigil::Vigil;

    absl::flat_hash_map<std::string, Attempt> attempts;  // By the resource's ID.
  };

  PolicyRound(controller::Visit& visit, Memory& memory) : Round(visit, memory), memory_(memory) {}

 private:
  Outcome Work(const Site& site) override {
    absl::StatusOr<Policy> policy = Policy::Parse(object_.view(), safeguards_);
    if (!policy.ok())
      return Outcome::Problem("CannotObserveExternalResource",
                              std::string(policy.status().message()));
    policy_ = *std::move(policy);
    const absl::StatusOr<std::vector<Policy>> rivals = Rivals(site);
    if (!rivals.ok())
      return Failed(Prefix("observe failed", rivals.status()), "CannotObserveExternalResource");
    review_ = ReviewPolicy(site, policy_, *rivals, *this);

    Outcome outcome;
    const bool any_due = std::ranges::any_of(
        review_.departures, [](const Departure& each) { return !each.differences.empty(); });
    const std::string_view restraint =
        policy_.enforces && any_due
            ? Restraint(policies_.update, "spec.managementPolicies does not allow Update")
            : "";
    if (policy_.enforces && restraint.empty()) outcome = Enforce(site);
    if (!review_.gaps.empty()) {
      const absl::Time at = outcome.at;
      outcome = OutcomeOf(review_.gaps);
      outcome.at = std::min(outcome.at, at);
      if (review_.matched == 0) return outcome;
    }
    const std::string remark =
        restraint.empty() ? review_.unreadable : absl::StrCat("nothing is enforced: ", restraint);
    if (remark.empty()) {
      object_.RemoveCondition("UpToDate");
    } else {
      object_.SetCondition({"UpToDate", false, "UpdateRestricted", remark}, visit_.Now());
    }
    const std::string problem = Report();
    return problem.empty() || outcome.type != Outcome::Type::kSynced
               ? outcome
               : Outcome::Problem(kCannotUpdate, problem, outcome.at);
  }

  absl::StatusOr<std::vector<Policy>> Rivals(const Site& site) {
    ASSIGN_OR_RETURN(const sdk::Account account, site.session.AccountOf({}, site.reader));
    const controller::Controller& controller = visit_.controller();
    std::set<kube::Key> keys;
    ForEach(controller.resource().kind,
            [&](std::string_view key, const lifecycle::Footprint&, bool) { keys.emplace(key); });
    keys.erase(policy_.key);
    std::vector<Policy> rivals;
    for (const kube::Key& key : keys) {
      const std::optional<json::object> object = controller.Get(key);
      if (!object) continue;
      const std::shared_ptr<controller::Config> config = controller.ConfigOf(*object);
      const auto safeguards = config->Safeguards();
      if (!safeguards.ok() ||
          !(*safeguards)->AdmitByName(kube::NamespaceOf(key), controller.resource().kind).ok())
        continue;
      if (config.get() != &visit_.config() && !WritesIn(*config, account)) continue;
      if (absl::StatusOr<Policy> rival = Policy::Parse(*object, *safeguards); rival.ok())
        rivals.push_back(*std::move(rival));
    }
    return rivals;
  }

  bool WritesIn(controller::Config& config, const sdk::Account& account) const {
    const absl::StatusOr<controller::Connection> theirs = config.Connect();
    if (!theirs.ok()) return false;
    observe::Subscription subscription([] {});
    observe::Reader reader(theirs->observer, subscription, visit_.poll_interval());
    const absl::StatusOr<sdk::Account> there = theirs->session->AccountOf({}, reader);
    return there.ok() && there->SameAs(account) && theirs->Rights() != sdk::Rights::kMayNotWrite;
  }

  Outcome Enforce(const Site& site) {
    Outcome outcome;
    absl::flat_hash_map<std::string, Memory::Attempt> attempts;
    int written = 0;
    for (const Departure& departure : review_.departures) {
      sdk::Changes changes;
      for (const schema::Difference& difference : departure.differences)
        changes[difference.field()] = policy_.settings.at(difference.field());
      if (changes.empty()) continue;
      const std::string& id = departure.found.seen.identity->id;
      Memory::Attempt& attempt = attempts[id] = std::move(memory_.attempts[id]);
      if (attempt.changes != changes) attempt = {std::move(changes)};
      if (attempt.retry_at > visit_.Now()) {
        outcome.at = std::min(outcome.at, attempt.retry_at);
        continue;
      }
      if (written++ >= kMostWrites) continue;
      absl::Status status = Clear();
      const bool cleared = status.ok();
      if (cleared) status = Update(site, departure, attempt.changes);
      if (!cleared || ThrottleEnd(status) || absl::IsCancelled(status)) {
        outcome = Failed(status, kCannotUpdate);
        written = kMostWrites;
        continue;
      }
      outcome.at = visit_.Now();
      // The object changed under us, and the next round judges it anew.
      if (absl::IsAborted(status)) continue;
      attempt.retry_at =
          visit_.Now() + Backoff(++attempt.count,
                                 2 * site.session.timing().read_lag + absl::Seconds(1),
                                 absl::Hours(1));
      attempt.trouble = visit_.redactor().Error(status).message();
      if (status.ok() && attempt.count > 1)
        attempt.trouble =
            "it still differs after an update that the API accepted, so that is retried only "
            "slowly";
    }
    memory_.attempts = std::move(attempts);
    return outcome;
  }

  absl::Status Update(const Site& site, const Departure& departure, const sdk::Changes& changes) {
    const sdk::Found& found = departure.found;
    // An object would put back what it copied, so the copy goes first.
    for (const auto& [object, fields] : departure.copies) {
      json::object patch = {
          {"metadata", json::object{{"resourceVersion",
                                     JsonView(object)["metadata"]["resourceVersion"].text()}}}};
      for (const std::string& field : fields)
        Child(Child(patch, "spec"), "forProvider")[field] = nullptr;
      RETURN_IF_ERROR(
          group_.controller(found.candidate.kind)->Patch(kube::KeyOf(object), patch).status());
    }
    observe::Subscription subscription([] {});
    observe::Reader reader(visit_.connection().observer, subscription, visit_.poll_interval());
    sdk::Inspection inspection(site.MeansFor(*found.kind, reader),
                               {.parameters = changes,
                                .id = found.seen.identity->id,
                                .external_name = departure.name(),
                                .may_delete = false,
                                .sweeping = true},
                               {});
    ASSIGN_OR_RETURN(const sdk::Observation seen, inspection.Observe());
    if (!seen.identity || !seen.frozen.empty()) return absl::OkStatus();
    const lifecycle::Write write{.operation = lifecycle::Operation::kUpdate,
                                 .differences = departure.differences,
                                 .cause = "policy"};
    const absl::Status status = visit_
                                    .Audited(write,
                                             [&] {
                                               sdk::Written written = inspection.Update(changes);
                                               written.identity = seen.identity;
                                               return written;
                                             })
                                    .status;
    reader.Wrote();
    RETURN_IF_ERROR(status);
    *visit_.connection().has_written = true;
    visit_.Emit({false, "UpdatedExternalResource",
                 absl::StrCat("Updated ", schema::JoinPaths(departure.differences), " of ",
                              departure.name())});
    return absl::OkStatus();
  }

  // Returns the first thing that keeps the policy from being in force, if any does.
  std::string Report() {
    json::array found;
    json::array exceptions;
    size_t differing = 0;
    std::string problem;
    for (const Departure& departure : review_.departures) {
      if (!departure.excepted.empty()) AddFinding(exceptions, departure, departure.excepted);
      std::map<std::string, std::string> reasons = departure.disputed;
      const auto attempt = memory_.attempts.find(departure.found.seen.identity->id);
      for (const schema::Difference& difference : departure.differences)
        reasons.emplace(difference.field(),
                        attempt == memory_.attempts.end() ? "" : attempt->second.trouble);
      if (reasons.empty()) continue;
      ++differing;
      for (const auto& [field, reason] : reasons) {
        if (problem.empty() && !reason.empty())
          problem = absl::StrFormat("%s of %s is not set: %s", field, departure.name(), reason);
      }
      AddFinding(found, departure, std::move(reasons));
    }
    if (!policy_.enforces &&
        std::cmp_greater(differing,
                         object_.view()["status"]["atProvider"]["differing"].integer().value_or(0)))
      visit_.Emit({true, lifecycle::kDrifted,
                   absl::StrFormat("%d of %d differ; see status.atProvider.found", differing,
                                   review_.matched)});
    memory_.Measure(kDiffering, group_.backend().policy.value().target, differing);
    Show({{"matched", review_.matched},
          {"differing", differing},
          {"found", std::move(found)},
          {"excepted", review_.departures.size() - differing},
          {"exceptions", std::move(exceptions)}});
    return problem;
  }

  Memory& memory_;
  Policy policy_;
  Review review_;
};

}  // namespace

std::unique_ptr<controller::Reconciler> MakePolicyReconciler(const schema::Schema& schema) {
  return std::make_unique<RoundReconciler<PolicyRound>>(schema);
}

}  // namespace frugal::estate
