#include "provider/mirror/mirror.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "apis/collection/v1alpha1/mirror.pb.h"
#include "provider/base/json_values.h"
#include "provider/controller/group.h"
#include "provider/controller/visit.h"
#include "provider/lifecycle/pass.h"
#include "provider/mirror/items.h"
#include "provider/mirror/plan.h"
#include "provider/mirror/report.h"
#include "provider/mirror/writer.h"

namespace frugal::mirror {
namespace {

using lifecycle::Outcome;

// In the memo: each "APIVERSION KIND" that the Mirror may have children of.
constexpr std::string_view kKinds = "kinds";

// Kubernetes allows 256 KiB of annotations, and the rest of ours fit in what this leaves.
constexpr size_t kAnnotationRoom = size_t{255} << 10;

// By then a departed Job's outcome has long been saved in the memo.
constexpr absl::Duration kKeepDeparted = absl::Minutes(10);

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
    // A census waits for its reads.
    if (visit_.prefetching() && JsonView(parameters_)["from"]) return Outcome::Silent();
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
    if (plan_.steps.empty()) return ShowPlan(plan_, object_, visit_.Now());
    if (!restraint.empty()) {
      object_.SetCondition(
          {"UpToDate", false, "UpdateRestricted",
           absl::StrCat("not updating ", schema::JoinPaths(Differences()), ": ", restraint)},
          visit_.Now());
      return ShowPlan(plan_, object_, visit_.Now());
    }
    if (const absl::Status status = Save(); !status.ok())
      return OutcomeOfKubernetes(status, retry());
    if (const absl::Status status = Update(); !status.ok()) {
      ShowPlan(plan_, object_, visit_.Now());
      return OutcomeOf(Prefix("update failed", status), kCannotUpdate, retry());
    }
    // After each round the visit ends, which shows the progress and lets other objects have a turn.
    if (const absl::Status status = Observe(); !status.ok()) return ObserveFailed(status);
    Outcome outcome = ShowPlan(plan_, object_, visit_.Now());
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
    RETURN_IF_ERROR(Admit(**safeguards, metadata_, parameters_));
    RETURN_IF_ERROR(Prefix("connect failed", visit_.Connect()));
    if (lifecycle::TakeReconcileRequest(object_) && !visit_.prefetching())
      visit_.reader().DistrustAll();
    return (*safeguards)->read_only();
  }

  absl::Status Observe() {
    ASSIGN_OR_RETURN(spec_, MirrorSpec::Parse(parameters_, metadata_));
    if (spec_.inline_items) lifecycle::TakeReconcileRequest(object_);
    spec_.may_delete = policies_.remove;
    kinds_.clear();
    for (const MirrorSpec::Part& part : spec_.parts) {
      ASSIGN_OR_RETURN(kinds_.emplace_back(),
                       children_.Allowed(part.child.api_version(), part.child.kind()));
    }
    if (const JsonView jobs = object_.view()["status"]["atProvider"][kJobsInStatus])
      binding_.notes.memo[kJobs] = jobs.text();
    notes_ = children_.Register(family_, [entry = visit_.entry().weak_from_this()] {
      if (const auto alive = entry.lock()) alive->Wake();
    });
    ASSIGN_OR_RETURN(plan_, Survey());
    Tidy();
    PlaceLedger();
    binding_ = {.serial = binding_.serial, .notes = std::move(binding_.notes)};
    binding_.Store(object_);
    object_.SetFinalizer(lifecycle::kFinalizer, true);
    if (object_.annotation(lifecycle::kExternalName).empty()) {
      object_.SetAnnotation(lifecycle::kExternalName, JsonView(metadata_)["name"].text());
    }
    return absl::OkStatus();
  }

  // A client-side apply copies the inline items into an annotation, which may leave no room. The
  // cache drops that copy, so it is reckoned from the spec, and doubled for its escapes.
  void PlaceLedger() {
    json::object& memo = binding_.notes.memo;
    size_t size = JsonView(memo)[kJobs].text().size();
    if (size > 0) size += 2 * json::serialize(parameters_).size();
    for (const auto& [name, value] : JsonView(metadata_)["annotations"].object())
      size += name == lifecycle::kBoundTo ? 0 : name.size() + JsonView(value).text().size();
    if (size > kAnnotationRoom && memo.contains(kJobs)) {
      Child(object_.mutable_status(), "atProvider")[kJobsInStatus] = memo[kJobs];
      memo.erase(kJobs);
    } else if (object_.view()["status"]["atProvider"][kJobsInStatus]) {
      Child(object_.mutable_status(), "atProvider").erase(kJobsInStatus);
    }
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

  absl::StatusOr<std::vector<observe::Record>> Items() const {
    if (spec_.inline_items) return ReadItems(spec_, parameters_, nullptr);
    const controller::Connection& connection = visit_.connection();
    const estate::Site site{visit_.config().group().backend(),
                            *connection.session,
                            *connection.observer,
                            visit_.reader(),
                            metadata_,
                            visit_.services().options.loading_threads};
    return ReadItems(spec_, parameters_, &site);
  }

  absl::StatusOr<Plan> Survey() {
    absl::Status watching;
    std::vector<Target> targets;
    for (const kube::Resource* kind : kinds_) {
      const absl::StatusOr<kube::Cache*> cache = children_.Watch(*kind);
      watching.Update(cache.status());
      targets.push_back({kind, cache.value_or(nullptr)});
    }
    ASSIGN_OR_RETURN(const std::vector<observe::Record> items, Items());
    RETURN_IF_ERROR(watching);
    RETURN_IF_ERROR(WatchKindsOf(binding_.notes.memo, children_));
    traces_ = children_.Of(family_);
    return MakePlan({spec_, std::move(targets), traces_, *notes_, cluster_.clock.Now()}, items,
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
    // A list that is sorted by last change can miss another item each time that it is read.
    if (second.ok() && second->doomed_uids != plan_.doomed_uids)
      notes_->confirm_at =
          cluster_.clock.Now() + std::min(visit_.poll_interval(), absl::Minutes(1));
    return second.status();
  }

  // Forgets what no longer concerns any child.
  void Tidy() {
    std::set<const kube::Resource*> kinds(kinds_.begin(), kinds_.end());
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
  std::vector<const kube::Resource*> kinds_;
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

  std::string_view ConfigGroup(JsonView for_provider) const override {
    return for_provider["from"]["group"].text();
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
