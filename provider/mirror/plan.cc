#include "provider/mirror/plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/base/text.h"
#include "provider/mirror/ledger.h"
#include "provider/schema/subset.h"

namespace frugal::mirror {
namespace {

using Action = ChildAction;
using Run = Ledger::Run;
using observe::Record;

constexpr std::string_view kJobs = "jobs";
// How many Jobs the ledger remembers beyond those that are listed.
constexpr size_t kSpareJobs = 500;

bool Finished(const Trace& trace) { return trace.job && trace.health.phase != Phase::kPending; }

class Planner : private Situation {
 public:
  Planner(const Situation& situation, const std::vector<Record>& items, json::object& memo)
      : Situation(situation), items_(items), memo_(memo), ledger_(JsonView(memo)[kJobs].text()) {}

  absl::StatusOr<Plan> Make() && {
    for (const Record& item : items_) Name(item);
    if (plan_.desired > spec.max_children) {
      return absl::OutOfRangeError(absl::StrFormat(
          "more than %d items match, so nothing is changed; narrow match, or raise maxChildren",
          spec.max_children));
    }
    RecordJobs();
    for (const auto& [name, item] : named_) {
      plan_.wanted_names.insert(name);
      ledger_.MarkListed(name);
      absl::StatusOr<Rendered> rendered = spec.child.Render(item->fields);
      if (rendered.ok()) {
        Tend(Wanted::Of(*std::move(rendered), item->id, spec.owner));
      } else {
        Reject(*item, rendered.status().message());
      }
    }
    if (!unattributed_ && spec.may_delete) Prune();

    const bool declared = spec.inline_items && !unattributed_;
    const std::string jobs = declared ? ledger_.ListedText() : ledger_.Text(kSpareJobs);
    memo_[kJobs] = jobs;
    if (jobs.empty()) memo_.erase(kJobs);
    return std::move(plan_);
  }

 private:
  const Trace* TraceOf(const std::string& name) const {
    const auto found = traces.find({&kind, name});
    return found != traces.end() && found->second.present() ? &found->second : nullptr;
  }

  const Note& NoteOn(const ChildKey& child) const {
    static const Note& none = *new Note;
    const auto found = notes.by_child.find(child);
    return found == notes.by_child.end() ? none : found->second;
  }

  bool Leaving(const ChildKey& child, const Trace& trace) const {
    return !trace.present() || trace.terminating || trace.uid == NoteOn(child).deleted_uid;
  }

  // A bad item fails alone, and keeps its child. With no ID, any child may be its.
  void Reject(const Record& item, std::string_view why) {
    const std::string label = item.id.empty() ? absl::StrCat("items[", &item - items_.data(), "]")
                                              : absl::StrCat("item ", CutAtCharacter(item.id, 80));
    plan_.errors[label] = why;
    rejected_ids_.insert(item.id);
    unattributed_ = unattributed_ || item.id.empty();
  }

  void Name(const Record& item) {
    const absl::StatusOr<bool> matches = spec.Matches(item.fields);
    if (matches.ok() && !*matches) return;
    ++plan_.desired;
    if (!matches.ok()) return Reject(item, matches.status().message());
    if (item.id.empty() && !spec.inline_items) {
      return Reject(item, "it has no ID, so no child is removed; check the collection's id");
    }
    const absl::StatusOr<std::string> name = spec.child.NameFor(item.fields);
    if (!name.ok()) return Reject(item, name.status().message());
    const auto [place, added] = named_.emplace(*name, &item);
    if (added) return;
    // The item that has the child keeps it, whatever the order of the list.
    const Trace* const trace = TraceOf(*name);
    const auto rank = [&](const Record* each) {
      return std::pair<bool, std::string_view>(trace == nullptr || trace->item != each->id,
                                               each->id);
    };
    const Record* loser = &item;
    if (rank(loser) < rank(place->second)) std::swap(loser, place->second);
    Reject(*loser, absl::StrFormat("another item's child is named %s too; put a unique field in "
                                   "the template's name",
                                   *name));
  }

  void RecordJobs() {
    for (const auto& [child, trace] : traces) {
      if (Finished(trace)) {
        ledger_.Record(child.second, trace.revision,
                       trace.health.phase == Phase::kFailed ? Run::kFailed : Run::kSucceeded);
      } else if (trace.job && trace.expires && !Leaving(child, trace)) {
        // It may finish and expire while we are not watching.
        ledger_.Record(child.second, trace.revision, Run::kStarted);
      } else if (trace.job) {
        ledger_.Erase(child.second);
      }
    }
  }

  void Count(const std::string& name, const Health& health) {
    plan_.ready += health.phase == Phase::kReady || health.phase == Phase::kSucceeded;
    plan_.succeeded += health.phase == Phase::kSucceeded;
    plan_.failed += health.phase == Phase::kFailed;
    if (health.phase == Phase::kFailed) plan_.failures[name] = health.reason;
  }

  // Returns true for a Job that has had its run, which is left alone whether it is there or not.
  bool CountIfRun(const Wanted& wanted, const Trace* trace) {
    const std::optional<Run> run =
        IsJob(wanted.manifest) ? ledger_.Find(wanted.name, wanted.revision) : std::nullopt;
    if (!run || (trace != nullptr && !Finished(*trace))) return false;
    if (trace != nullptr) {
      Count(wanted.name, trace->health);
    } else if (run == Run::kSucceeded) {
      Count(wanted.name, {Phase::kSucceeded});
    } else if (run == Run::kFailed) {
      Count(wanted.name,
            {Phase::kFailed, "it failed and was cleaned up; change its item to run it again"});
    } else {
      plan_.failures[wanted.name] =
          "it went while the provider was not watching, so its outcome is unknown; change its item "
          "to run it again";
    }
    return true;
  }

  void Tend(Wanted wanted) {
    const Trace* const trace = TraceOf(wanted.name);
    if (CountIfRun(wanted, trace)) return;
    ChildWrite step{.child = {&kind, wanted.name}};
    if (trace != nullptr) {
      const std::optional<json::object> child =
          cache.Get(kube::MakeKey(spec.metadata["namespace"].text(), wanted.name));
      // Once it has gone, the watch wakes us.
      if (!child || Leaving(step.child, *trace)) return;
      const Note& note = NoteOn(step.child);
      const bool known = note.hash == wanted.hash && !note.accepted.empty();
      if (known ? note.accepted == wanted.FingerprintOf(*child)
                : schema::Subset().Holds(wanted.manifest, *child)) {
        return Count(wanted.name, trace->health);
      }
      const bool outdated = !trace->revision.empty() && trace->revision != wanted.revision;
      const bool replace = outdated && (trace->job ? Finished(*trace) : spec.replace);
      step.action = replace        ? Action::kReplace
                    : spec.replace ? Action::kApplyOrReplace
                                   : Action::kApply;
      if (!spec.may_delete) step.action = Action::kApply;
      step.uid = trace->uid;
      step.reshapes =
          AnnotationOf(*child, kShapeAnnotation) != AnnotationOf(wanted.manifest, kShapeAnnotation);
    }
    step.wanted = std::move(wanted);
    Propose(std::move(step));
  }

  void Propose(ChildWrite step) {
    const Note& note = NoteOn(step.child);
    // A child that refused an apply can be replaced as soon as that is allowed.
    if (note.hash == step.wanted.hash && note.action == step.action && !note.failure.empty()) {
      plan_.errors[step.child.second] = note.failure;
      if (now < note.retry_at) {
        plan_.retry_at = std::min(plan_.retry_at, note.retry_at);
        return;
      }
    }
    const size_t round = RoundSize(std::max(named_.size(), traces.size()));
    if (plan_.steps.size() < round) plan_.steps.push_back(std::move(step));
  }

  void Prune() {
    std::vector<const Traces::value_type*> doomed;
    Removal removal;
    std::vector<std::string_view> uids;
    for (const auto& each : traces) {
      const auto& [child, trace] = each;
      if (Leaving(child, trace)) continue;
      const bool kept = (child.first == &kind && named_.contains(child.second)) ||
                        rejected_ids_.contains(trace.item);
      if (!kept) doomed.push_back(&each);
      if (!kept && notes.past_brake.contains(trace.uid)) continue;
      ++removal.children;
      if (!kept) uids.push_back(trace.uid);
    }
    removal.doomed = std::ssize(uids);
    removal.token = Digest(absl::StrJoin(uids, " "), 10);
    removal.declared = spec.inline_items;
    plan_.hold = spec.brake.Check(removal, spec.metadata, memo_, now);
    for (const Traces::value_type* each : doomed) {
      const auto& [child, trace] = *each;
      if (plan_.hold && !notes.past_brake.contains(trace.uid)) continue;
      plan_.doomed_uids.insert(trace.uid);
      Propose({.action = Action::kDelete, .child = child, .uid = trace.uid});
    }
  }

  const std::vector<Record>& items_;
  json::object& memo_;
  Ledger ledger_;
  Plan plan_;
  std::map<std::string, const Record*> named_;
  absl::flat_hash_set<std::string> rejected_ids_;
  bool unattributed_ = false;
};

}  // namespace

absl::StatusOr<Plan> MakePlan(const Situation& situation, const std::vector<Record>& items,
                              json::object& memo) {
  return Planner(situation, items, memo).Make();
}

}  // namespace frugal::mirror
