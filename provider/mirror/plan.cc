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

// How many Jobs the ledger remembers beyond those that are listed.
constexpr size_t kSpareJobs = 500;

bool Finished(const Trace& trace) { return trace.job && trace.health.phase != Phase::kPending; }

class Planner : private Situation {
 public:
  Planner(const Situation& situation, const std::vector<Record>& items, json::object& memo)
      : Situation(situation), items_(items), memo_(memo), ledger_(JsonView(memo)[kJobs].text()) {}

  absl::StatusOr<Plan> Make() && {
    for (const Record& item : items_) Name(item);
    if (std::max<int64_t>(plan_.desired, std::ssize(named_)) > spec.max_children) {
      return absl::OutOfRangeError(absl::StrFormat(
          "more than %d %s, so nothing is changed; narrow match, or raise maxChildren",
          spec.max_children, several() ? "children are wanted" : "items match"));
    }
    RecordJobs();
    for (const std::string& name : plan_.wanted_names) ledger_.MarkListed(name);
    for (const Family& family : families_) Tend(family);
    if (!unattributed_ && spec.may_delete) Prune();

    const bool declared = spec.inline_items && !unattributed_;
    const std::string jobs = declared ? ledger_.ListedText() : ledger_.Text(kSpareJobs);
    memo_[kJobs] = jobs;
    if (jobs.empty()) memo_.erase(kJobs);
    return std::move(plan_);
  }

 private:
  // An item, and for each template whose condition it meets, that one's place and its child.
  struct Family {
    const Record* item = nullptr;
    std::vector<std::pair<size_t, ChildKey>> children;
  };
  enum class State : uint8_t { kMissing, kComing, kThere, kReady };

  bool several() const { return targets.size() > 1; }
  std::string LabelOf(const ChildKey& child) const {
    return several() ? absl::StrCat(child.first->kind, "/", child.second) : child.second;
  }

  const Trace* TraceOf(const ChildKey& child) const {
    const auto found = traces.find(child);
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

  // A bad item fails alone, and keeps its children. With no ID, any child may be its.
  void Reject(const Record& item, std::string_view why) {
    const std::string label = item.id.empty() ? absl::StrCat("items[", &item - items_.data(), "]")
                                              : absl::StrCat("item ", CutAtCharacter(item.id, 80));
    plan_.errors[label] = why;
    rejected_ids_.insert(item.id);
    rejected_.insert(&item);
    unattributed_ = unattributed_ || item.id.empty();
  }

  void Name(const Record& item) {
    const absl::StatusOr<bool> matches = spec.match.Pass(item.fields);
    if (matches.ok() && !*matches) return;
    ++plan_.desired;
    if (!matches.ok()) return Reject(item, matches.status().message());
    if (item.id.empty() && !spec.inline_items) {
      return Reject(item, "it has no ID, so no child is removed; check the collection's id");
    }
    absl::StatusOr<Family> family = FamilyOf(item);
    if (!family.ok()) return Reject(item, family.status().message());
    for (const auto& [part, child] : family->children) Claim(child, item);
    families_.push_back(*std::move(family));
  }

  absl::StatusOr<Family> FamilyOf(const Record& item) const {
    Family family{&item};
    for (size_t i = 0; i < targets.size(); ++i) {
      ASSIGN_OR_RETURN(const bool wanted, spec.parts[i].when.Pass(item.fields));
      if (!wanted) continue;
      ASSIGN_OR_RETURN(std::string name, spec.parts[i].child.NameFor(item.fields));
      family.children.emplace_back(i, ChildKey(targets[i].kind, std::move(name)));
    }
    return family;
  }

  void Claim(const ChildKey& child, const Record& item) {
    plan_.wanted_names.insert(child.second);
    const auto [place, added] = named_.emplace(child, &item);
    if (added) return;
    if (place->second == &item)
      return Reject(
          item, absl::StrCat("two templates make ", LabelOf(child), "; give them different names"));
    // The item that has the child keeps it, whatever the order of the list.
    const Trace* const trace = TraceOf(child);
    const auto rank = [&](const Record* each) {
      return std::pair<bool, std::string_view>(trace == nullptr || trace->item != each->id,
                                               each->id);
    };
    const Record* loser = &item;
    if (rank(loser) < rank(place->second)) std::swap(loser, place->second);
    RejectNamesake(*loser, child);
  }

  void RejectNamesake(const Record& item, const ChildKey& child) {
    Reject(item,
           absl::StrFormat(
               "another item's child is named %s too; put a unique field in the template's name",
               child.second));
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

  State Count(const ChildKey& child, const Health& health) {
    plan_.succeeded += health.phase == Phase::kSucceeded;
    plan_.failed += health.phase == Phase::kFailed;
    if (health.phase == Phase::kFailed) plan_.failures[LabelOf(child)] = health.reason;
    return health.phase == Phase::kReady || health.phase == Phase::kSucceeded ? State::kReady
                                                                              : State::kThere;
  }

  // Empty but for a Job that has had its run, which is left alone whether it is there or not.
  std::optional<State> CountIfRun(const ChildKey& child, const Wanted& wanted, const Trace* trace) {
    const std::optional<Run> run =
        IsJob(wanted.manifest) ? ledger_.Find(wanted.name, wanted.revision) : std::nullopt;
    if (!run || (trace != nullptr && !Finished(*trace))) return std::nullopt;
    if (trace != nullptr) return Count(child, trace->health);
    if (run == Run::kSucceeded) return Count(child, {Phase::kSucceeded});
    if (run == Run::kFailed)
      return Count(
          child, {Phase::kFailed, "it failed and was cleaned up; change its item to run it again"});
    plan_.failures[LabelOf(child)] =
        "it went while the provider was not watching, so its outcome is unknown; change its item "
        "to run it again";
    return State::kThere;
  }

  void Tend(const Family& family) {
    const Record& item = *family.item;
    if (rejected_.contains(&item)) return;
    std::vector<Wanted> all;
    for (const auto& [part, child] : family.children) {
      const Trace* const trace = TraceOf(child);
      if (trace != nullptr && !item.id.empty() && trace->item != item.id && !trace->item.empty() &&
          rejected_ids_.contains(trace->item))
        return RejectNamesake(item, child);
      absl::StatusOr<Rendered> rendered = spec.parts[part].child.Render(item.fields);
      if (!rendered.ok()) return Reject(item, rendered.status().message());
      all.push_back(Wanted::Of(*std::move(rendered), item.id, spec.owner));
    }
    State least = State::kReady;
    for (size_t i = 0; i < all.size(); ++i)
      least = std::min(least, Tend(targets[family.children[i].first], std::move(all[i]), least));
    plan_.ready += least == State::kReady;
  }

  // `earlier` is the least state of the item's children before this one.
  State Tend(const Target& target, Wanted wanted, State earlier) {
    ChildWrite step{.child = {target.kind, wanted.name}};
    const Trace* const trace = TraceOf(step.child);
    if (const std::optional<State> run = CountIfRun(step.child, wanted, trace)) return *run;
    if (trace == nullptr) {
      step.follows = earlier == State::kComing;
      step.wanted = std::move(wanted);
      return earlier != State::kMissing && Propose(std::move(step)) ? State::kComing
                                                                    : State::kMissing;
    }
    const std::optional<json::object> child =
        target.cache->Get(kube::MakeKey(spec.metadata["namespace"].text(), wanted.name));
    // Once it has gone, the watch wakes us.
    if (!child || Leaving(step.child, *trace)) return State::kMissing;
    const Note& note = NoteOn(step.child);
    const bool known = note.hash == wanted.hash && !note.accepted.empty();
    if (known ? note.accepted == wanted.FingerprintOf(*child)
              : schema::Subset().Holds(wanted.manifest, *child)) {
      return Count(step.child, trace->health);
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
    step.follows = earlier == State::kComing;
    step.wanted = std::move(wanted);
    Propose(std::move(step));
    return State::kThere;
  }

  // False if it must wait.
  bool Propose(ChildWrite step) {
    const Note& note = NoteOn(step.child);
    // A child that refused an apply can be replaced as soon as that is allowed.
    if (note.hash == step.wanted.hash && note.action == step.action && !note.failure.empty()) {
      plan_.errors[LabelOf(step.child)] = note.failure;
      if (now < note.retry_at) {
        plan_.retry_at = std::min(plan_.retry_at, note.retry_at);
        return false;
      }
    }
    const size_t round = RoundSize(std::max(named_.size(), traces.size()));
    if (in_rounds && plan_.steps.size() >= round) return false;
    plan_.steps.push_back(std::move(step));
    return true;
  }

  void Prune() {
    std::vector<const Traces::value_type*> doomed;
    // The brake counts items, however many children each has.
    absl::flat_hash_set<std::string_view> items;
    absl::flat_hash_set<std::string_view> losing;
    std::vector<std::string_view> uids;
    for (const auto& each : traces) {
      const auto& [child, trace] = each;
      if (Leaving(child, trace)) continue;
      const bool kept = named_.contains(child) || rejected_ids_.contains(trace.item);
      if (!kept) doomed.push_back(&each);
      if (!kept && notes.past_brake.contains(trace.uid)) continue;
      const std::string_view item = several() && !trace.item.empty() ? trace.item : trace.uid;
      items.insert(item);
      if (kept) continue;
      losing.insert(item);
      uids.push_back(trace.uid);
    }
    Removal removal{.doomed = std::ssize(losing), .children = std::ssize(items)};
    if (several() && !spec.inline_items) removal.noun = "items' children";
    removal.token = Digest(absl::StrJoin(uids, " "), 10);
    removal.declared = spec.inline_items;
    plan_.hold = spec.brake.Check(removal, spec.metadata, memo_, now);
    for (const Traces::value_type* each : doomed) {
      const auto& [child, trace] = *each;
      if (plan_.hold && !notes.past_brake.contains(trace.uid)) continue;
      plan_.doomed_uids.insert(trace.uid);
      if (now < notes.confirm_at) {
        plan_.retry_at = std::min(plan_.retry_at, notes.confirm_at);
      } else {
        Propose({.action = Action::kDelete, .child = child, .uid = trace.uid});
      }
    }
  }

  const std::vector<Record>& items_;
  json::object& memo_;
  Ledger ledger_;
  Plan plan_;
  std::vector<Family> families_;
  absl::flat_hash_map<ChildKey, const Record*> named_;
  absl::flat_hash_set<const Record*> rejected_;
  absl::flat_hash_set<std::string> rejected_ids_;
  bool unattributed_ = false;
};

}  // namespace

absl::StatusOr<Plan> MakePlan(const Situation& situation, const std::vector<Record>& items,
                              json::object& memo) {
  return Planner(situation, items, memo).Make();
}

}  // namespace frugal::mirror
