#include "provider/mirror/mirror.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "apis/collection/v1alpha1/mirror.pb.h"
#include "provider/base/json_values.h"
#include "provider/base/text.h"
#include "provider/controller/visit.h"
#include "provider/lifecycle/pass.h"
#include "provider/mirror/plan.h"
#include "provider/mirror/writer.h"

namespace frugal::mirror {
namespace {

using lifecycle::Outcome;

constexpr std::string_view kCannotUpdate = "CannotUpdateExternalResource";

// In the memo: each "APIVERSION KIND" that the Mirror may have children of.
constexpr std::string_view kKinds = "kinds";
constexpr size_t kMostTroubles = 20;
constexpr size_t kLongestTrouble = 400;
// By then a departed Job's outcome has long been saved in the memo.
constexpr absl::Duration kKeepDeparted = absl::Minutes(10);

std::string_view Clipped(std::string_view text) { return CutAtCharacter(text, kLongestTrouble); }

std::string FirstOf(const std::map<std::string, std::string>& troubles) {
  const auto& [name, message] = *troubles.begin();
  const size_t more = troubles.size() - 1;
  return absl::StrCat(
      name, ": ", Clipped(message),
      more > 0 ? absl::StrFormat(" (and %d more in status.atProvider.trouble)", more) : "");
}

// Fills in the status, and says how the visit ends.
Outcome Report(const Plan& plan, kube::Draft& object, absl::Time now) {
  json::object shown = {{"id", object.metadata()["name"].text()},
                        {"desired", plan.desired},
                        {"ready", plan.ready},
                        {"succeeded", plan.succeeded},
                        {"failed", plan.failed}};
  json::array troubles;
  for (const auto* each : {&plan.errors, &plan.failures}) {
    for (const auto& [name, message] : *each) {
      if (troubles.size() == kMostTroubles) break;
      troubles.emplace_back(json::object{{"name", name}, {"message", Clipped(message)}});
    }
  }
  if (!troubles.empty()) shown["trouble"] = std::move(troubles);
  object.mutable_status()["atProvider"] = std::move(shown);

  kube::Condition ready{"Ready", true, "Available"};
  if (plan.ready < plan.desired) {
    ready = {"Ready", false, "Unavailable",
             absl::StrFormat("%d of %d children are ready", plan.ready, plan.desired)};
    if (!plan.failures.empty()) absl::StrAppend(&ready.message, "; ", FirstOf(plan.failures));
  }
  object.SetCondition(ready, now);

  std::vector<std::string> problems;
  if (plan.hold) problems.push_back(plan.hold->message);
  if (!plan.errors.empty()) problems.push_back(FirstOf(plan.errors));
  const absl::Time at =
      std::min(plan.retry_at, plan.hold ? plan.hold->until : absl::InfiniteFuture());
  if (problems.empty()) return {.at = at};
  return Outcome::Problem(kCannotUpdate, absl::StrJoin(problems, ". "), at);
}

std::string NameOf(const kube::Resource& kind) {
  return absl::StrCat(kind.ApiVersion(), " ", kind.kind);
}

std::string FamilyOf(JsonView metadata) {
  return kube::MakeKey(metadata["namespace"].text(), metadata["uid"].text());
}

// The kinds that an earlier template had are watched too, until their children are gone.
absl::Status WatchKindsOf(JsonView memo, Children& children) {
  for (const std::string& name : Strings(memo[kKinds])) {
    const size_t space = name.find(' ');
    const auto kind = children.Allowed(name.substr(0, space), name.substr(space + 1));
    if (kind.ok()) RETURN_IF_ERROR(children.Watch(**kind).status());
  }
  return absl::OkStatus();
}

// Takes the Mirror's owner reference off its children, so that the garbage collector spares them.
absl::Status Orphan(const MirrorCluster& cluster, Children& children, JsonView metadata,
                    JsonView memo) {
  RETURN_IF_ERROR(WatchKindsOf(memo, children));
  size_t written = 0;
  const Traces traces = children.Of(FamilyOf(metadata));
  for (const auto& [child, trace] : traces) {
    ASSIGN_OR_RETURN(kube::Cache* const cache, children.Watch(*child.first));
    const kube::Key key = kube::MakeKey(metadata["namespace"].text(), child.second);
    const std::optional<json::object> object = cache->Get(key);
    if (!object) continue;
    if (written++ == RoundSize(traces.size()))
      return ThrottledUntil(cluster.clock.Now(), "orphaning the children");
    absl::StatusOr<json::object> stored =
        cluster.client.Patch(*child.first, key, WithoutOwner(*object, metadata["uid"].text()));
    if (absl::IsNotFound(stored.status())) continue;
    RETURN_IF_ERROR(Prefix("cannot orphan " + child.second, stored.status()));
    cache->Store(*std::move(stored));
  }
  children.Forget(FamilyOf(metadata));
  return absl::OkStatus();
}

// One visit to one Mirror.
class Round {
 public:
  Round(controller::Visit& visit, const lifecycle::Policies& policies, const MirrorCluster& cluster,
        Children& children)
      : visit_(visit),
        object_(visit.object()),
        policies_(policies),
        cluster_(cluster),
        children_(children),
        metadata_(object_.metadata().object()),
        parameters_(schema::ParametersOf(object_.spec()).merged),
        binding_(lifecycle::Binding::Recover(object_)),
        family_(FamilyOf(metadata_)) {}

  Outcome Run() {
    if (object_.deleting()) return Leave();
    std::string_view restraint;
    if (!JsonView(parameters_)["items"].is_array()) {
      const absl::StatusOr<bool> read_only = Connect();
      if (absl::IsCancelled(read_only.status())) return Outcome::Silent();
      if (!read_only.ok())
        return Outcome::Problem("CannotConnectToProvider",
                                std::string(read_only.status().message()));
      if (*read_only) restraint = "the config has spec.readOnly";
    }
    if (!policies_.update) restraint = "spec.managementPolicies does not allow Update";
    if (const absl::Status status = Observe(); !status.ok()) return ObserveFailed(status);
    if (visit_.prefetching()) return Outcome::Silent();

    object_.RemoveCondition("UpToDate");
    if (plan_.steps.empty()) return Report(plan_, object_, visit_.Now());
    if (!restraint.empty()) {
      object_.SetCondition(
          {"UpToDate", false, "UpdateRestricted",
           absl::StrCat("not updating ", schema::JoinPaths(Differences()), ": ", restraint)},
          visit_.Now());
      return Report(plan_, object_, visit_.Now());
    }
    if (const absl::Status status = Save(); !status.ok())
      return OutcomeOfKubernetes(status, retry());
    if (const absl::Status status = Update(); !status.ok()) {
      Report(plan_, object_, visit_.Now());
      return OutcomeOf(Prefix("update failed", status), kCannotUpdate, retry());
    }
    // After each round the visit ends, which shows the progress and lets other objects have a turn.
    if (const absl::Status status = Observe(); !status.ok()) return ObserveFailed(status);
    Outcome outcome = Report(plan_, object_, visit_.Now());
    if (!plan_.steps.empty()) outcome.at = visit_.Now();
    return outcome;
  }

 private:
  lifecycle::Retry retry() const {
    return {visit_.Now(), visit_.poll_interval(), visit_.entry().memory.failures};
  }

  Outcome ObserveFailed(const absl::Status& error) {
    visit_.pending = observe::IsPending(error);
    return OutcomeOf(Prefix("observe failed", error), "CannotObserveExternalResource", retry());
  }

  // The garbage collector removes the children, as the deletion's own policy says.
  Outcome Leave() {
    if (visit_.prefetching() || !object_.HasFinalizer(lifecycle::kFinalizer))
      return Outcome::Silent();
    if (!policies_.remove) {
      const absl::Status status = Orphan(cluster_, children_, metadata_, binding_.notes.memo);
      if (!status.ok()) return OutcomeOf(status, "CannotDeleteExternalResource", retry());
    }
    children_.Forget(family_);
    object_.SetFinalizer(lifecycle::kFinalizer, false);
    return Outcome::Silent();
  }

  // Returns whether the config is read-only.
  absl::StatusOr<bool> Connect() {
    const auto safeguards = visit_.config().Safeguards();
    RETURN_IF_ERROR(Prefix("connect failed", safeguards.status()));
    const JsonView metadata(metadata_);
    RETURN_IF_ERROR((*safeguards)
                        ->Admit(metadata["namespace"].text(), "Mirror", metadata["name"].text())
                        .status());
    RETURN_IF_ERROR(Prefix("connect failed", visit_.Connect()));
    if (lifecycle::TakeReconcileRequest(object_) && !visit_.prefetching())
      visit_.reader().DistrustAll();
    return (*safeguards)->read_only();
  }

  absl::Status Observe() {
    ASSIGN_OR_RETURN(spec_, MirrorSpec::Parse(parameters_, metadata_));
    if (spec_.inline_items) lifecycle::TakeReconcileRequest(object_);
    spec_.may_delete = policies_.remove;
    ASSIGN_OR_RETURN(kind_, children_.Allowed(spec_.child.api_version(), spec_.child.kind()));
    notes_ = children_.Register(family_, [entry = visit_.entry().weak_from_this()] {
      if (const auto alive = entry.lock()) alive->Wake();
    });
    ASSIGN_OR_RETURN(plan_, Survey());
    Tidy();
    binding_ = {.serial = binding_.serial, .notes = std::move(binding_.notes)};
    binding_.Store(object_);
    object_.SetFinalizer(lifecycle::kFinalizer, true);
    if (object_.annotation(lifecycle::kExternalName).empty()) {
      object_.SetAnnotation(lifecycle::kExternalName, JsonView(metadata_)["name"].text());
    }
    return absl::OkStatus();
  }

  // What the memo says is on record before the first write, and a stale spec writes nothing.
  absl::Status Save() {
    if (const std::optional<json::object> patch = object_.ObjectPatch()) {
      ASSIGN_OR_RETURN(json::object reply, visit_.Patch(*patch));
      object_.Saved(std::move(reply));
    }
    return visit_.CheckCurrent();
  }

  std::vector<schema::Difference> Differences() const {
    std::vector<schema::Difference> differences;
    for (const ChildWrite& step : plan_.steps) {
      differences.push_back({.path = absl::StrCat("children[", step.child.second, "]"),
                             .observed = json::string(step.uid),
                             .declared = json::string(step.wanted.hash)});
    }
    return differences;
  }

  absl::Status Update() {
    const bool edited = object_.view()["status"]["observedGeneration"].integer() !=
                        object_.metadata()["generation"].integer();
    const lifecycle::Write write{.operation = lifecycle::Operation::kUpdate,
                                 .differences = Differences(),
                                 .cause = edited ? "spec change" : "drift"};
    RETURN_IF_ERROR(visit_.Audited(write, [&] { return sdk::Written{WriteChildren()}; }).status);
    visit_.Emit({false, "UpdatedExternalResource",
                 absl::StrCat("Updated ", schema::JoinPaths(write.differences))});
    return absl::OkStatus();
  }

  absl::Status WriteChildren() {
    ChildWriter writer(cluster_.client, children_, cluster_.clock, spec_, *notes_);
    const auto removes = [](const ChildWrite& step) { return step.action == ChildAction::kDelete; };
    for (const ChildWrite& step : plan_.steps) {
      if (!removes(step)) RETURN_IF_ERROR(writer.Perform(step));
    }
    if (std::ranges::none_of(plan_.steps, removes)) return absl::OkStatus();
    RETURN_IF_ERROR(ConfirmRemovals());
    for (const ChildWrite& step : plan_.steps) {
      if (removes(step) && notes_->past_brake.contains(step.uid))
        RETURN_IF_ERROR(writer.Perform(step));
    }
    return absl::OkStatus();
  }

  // Of a listing, only what may match is kept, since parsed items take several times their text.
  absl::StatusOr<std::vector<observe::Record>> Items() const {
    const JsonView parameters(parameters_);
    std::vector<observe::Record> items;
    for (const JsonView item : parameters["items"].array())
      items.push_back({.fields = item.object()});
    if (spec_.inline_items) return items;
    ASSIGN_OR_RETURN(
        const std::vector<observe::ItemPtr> listed,
        visit_.connection().session->ListAll(parameters["collection"].text(), visit_.reader()));
    for (const observe::ItemPtr& item : listed) {
      ASSIGN_OR_RETURN(observe::Record record, observe::Record::Of(*item));
      if (spec_.Matches(record.fields).value_or(true)) items.push_back(std::move(record));
      if (std::ssize(items) > spec_.max_children) break;
    }
    return items;
  }

  absl::StatusOr<Plan> Survey() {
    const absl::StatusOr<kube::Cache*> cache = children_.Watch(*kind_);
    ASSIGN_OR_RETURN(const std::vector<observe::Record> items, Items());
    RETURN_IF_ERROR(cache.status());
    RETURN_IF_ERROR(WatchKindsOf(binding_.notes.memo, children_));
    traces_ = children_.Of(family_);
    return MakePlan({spec_, *kind_, **cache, traces_, *notes_, cluster_.clock.Now()}, items,
                    binding_.notes.memo);
  }

  // Pages shift and caches lag, so a child goes only if a second, fresh listing agrees. A point
  // read would not do: an item can be readable and yet have left the list.
  absl::Status ConfirmRemovals() {
    notes_->past_brake = plan_.doomed_uids;
    if (spec_.inline_items) return absl::OkStatus();
    visit_.reader().DistrustAll();
    const absl::StatusOr<Plan> second = Survey();
    absl::erase_if(notes_->past_brake, [&](const std::string& uid) {
      return !second.ok() || !second->doomed_uids.contains(uid);
    });
    return second.status();
  }

  // Forgets what no longer concerns any child.
  void Tidy() {
    std::set<const kube::Resource*> kinds = {kind_};
    for (const auto& [child, trace] : traces_) kinds.insert(child.first);
    json::array names;
    for (const kube::Resource* kind : kinds) names.emplace_back(NameOf(*kind));
    binding_.notes.memo[kKinds] = std::move(names);

    std::erase_if(notes_->by_child, [&](const auto& note) {
      return !traces_.contains(note.first) && !plan_.wanted_names.contains(note.first.second);
    });
    absl::erase_if(notes_->past_brake,
                   [&](const std::string& uid) { return !plan_.doomed_uids.contains(uid); });
    const absl::Time long_ago = cluster_.clock.Now() - kKeepDeparted;
    children_.DropDeparted(family_, [&](const ChildKey& child, const Trace& trace) {
      return trace.gone_at < long_ago ||
             (spec_.inline_items && !plan_.wanted_names.contains(child.second));
    });
  }

  controller::Visit& visit_;
  kube::Draft& object_;
  const lifecycle::Policies policies_;
  const MirrorCluster& cluster_;
  Children& children_;
  const json::object metadata_;  // A copy, since saving replaces the draft's.
  const json::object parameters_;
  lifecycle::Binding binding_;
  const std::string family_;

  MirrorSpec spec_;
  const kube::Resource* kind_ = nullptr;
  std::shared_ptr<Notes> notes_;
  Traces traces_;
  Plan plan_;
};

class MirrorReconciler : public controller::Reconciler {
 public:
  explicit MirrorReconciler(const MirrorCluster& cluster)
      : cluster_(cluster), children_(cluster.caches, cluster.clock, cluster.child_kinds) {}

  const schema::Schema& schema() const override {
    return sdk::SchemaOf<collection::v1alpha1::Mirror>();
  }
  bool NeedsConfig(JsonView for_provider) const override {
    return !for_provider["items"].is_array();
  }

  Outcome Reconcile(controller::Visit& visit) override {
    const auto policies =
        lifecycle::PoliciesOf(visit.object(), visit.services().options.management_policies);
    if (const Outcome* const outcome = std::get_if<Outcome>(&policies)) return *outcome;
    return Round(visit, std::get<lifecycle::Policies>(policies), cluster_, children_).Run();
  }

 private:
  const MirrorCluster cluster_;
  Children children_;
};

}  // namespace

std::unique_ptr<controller::Reconciler> MakeReconciler(const MirrorCluster& cluster) {
  return std::make_unique<MirrorReconciler>(cluster);
}

}  // namespace frugal::mirror
