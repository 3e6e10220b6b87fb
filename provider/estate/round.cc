#include "provider/estate/round.h"

#include <algorithm>
#include <variant>

#include "absl/strings/str_cat.h"
#include "provider/controller/group.h"
#include "provider/controller/targets.h"
#include "provider/lifecycle/pass.h"

namespace frugal::estate {
namespace {

using lifecycle::Outcome;

constexpr std::string_view kCannotObserve = "CannotObserveExternalResource";
constexpr absl::Duration kShortestRest = absl::Milliseconds(200);
constexpr absl::Duration kLongestRest = absl::Seconds(1);
// Caches load well within this, and nothing need be said.
constexpr absl::Duration kQuietStart = absl::Seconds(15);

// Who wrote a field matters only to its own object, which would ask the API server.
class QuietTargets : public controller::ClusterTargets {
 public:
  using ClusterTargets::ClusterTargets;
  absl::StatusOr<bool> Declares(std::string_view /*path*/) override { return true; }
};

}  // namespace

Vigil::~Vigil() {
  subscription_.Clear();
  entry_.controller.services().target_topics.Forget(*this);
  for (const auto& [gauges, labels] : series_) gauges->Remove(labels);
}

void Vigil::Wake() {
  entry_.Schedule(
      std::max(entry_.controller.services().clock.Now(), absl::FromUnixMillis(rests_until_)),
      Priority::kChange);
}

void Vigil::Measure(const Gauges& gauges, std::string_view kind, size_t value) {
  MetricLabels labels = {{"group", entry_.controller.resource().group},
                         {"object", entry_.key()},
                         {"kind", std::string(kind)}};
  gauges.Set(labels, static_cast<double>(value));
  series_.emplace(&gauges, std::move(labels));
}

Round::Round(controller::Visit& visit, Vigil& vigil)
    : visit_(visit),
      object_(visit.object()),
      group_(visit.controller().group()),
      metadata_(object_.metadata().object()),
      interests_(visit.services().target_topics, vigil),
      vigil_(vigil),
      began_(visit.Now()) {
  // A change during this round must not start the next at once.
  vigil_.rests_until_ = absl::ToUnixMillis(began_ + kLongestRest);
}

Round::~Round() {
  const absl::Time now = visit_.Now();
  vigil_.rests_until_ =
      absl::ToUnixMillis(now + std::clamp(5 * (now - began_), kShortestRest, kLongestRest));
}

std::optional<Outcome> Round::Prepare() {
  const auto policies =
      lifecycle::PoliciesOf(object_, visit_.services().options.management_policies);
  if (const Outcome* const outcome = std::get_if<Outcome>(&policies)) return *outcome;
  policies_ = std::get<lifecycle::Policies>(policies);
  const absl::Status connected = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(safeguards_, visit_.config().Safeguards());
    RETURN_IF_ERROR(safeguards_->AdmitByName(JsonView(metadata_)["namespace"].text(),
                                             visit_.controller().resource().kind));
    return visit_.Connect();
  }();
  if (absl::IsCancelled(connected)) return Outcome::Silent();
  if (!connected.ok())
    return Outcome::Problem("CannotConnectToProvider",
                            absl::StrCat("connect failed: ", connected.message()));
  if (group_.Synced()) return std::nullopt;
  const absl::Time again = began_ + absl::Seconds(1);
  if (began_ < visit_.entry().memory.first_seen + kQuietStart) return Outcome::Silent(again);
  return Outcome::Problem(
      kCannotObserve,
      "waiting, since some kind's objects are not loaded yet; the provider's log says why", again);
}

Outcome Round::Run() {
  if (std::optional<Outcome> early = Prepare()) {
    vigil_.subscription_.Clear();
    Interrupted();
    return *std::move(early);
  }
  const controller::Connection& connection = visit_.connection();
  observe::Reader reader(connection.observer, vigil_.subscription_, visit_.poll_interval());
  if (lifecycle::TakeReconcileRequest(object_)) reader.DistrustAll();
  return Work({group_.backend(), *connection.session, *connection.observer, reader, metadata_,
               visit_.services().options.loading_threads});
}

std::string_view Round::Restraint(bool allowed, std::string_view otherwise) const {
  if (!allowed) return otherwise;
  if (safeguards_->read_only()) return "the config has spec.readOnly";
  return visit_.connection().Rights() == sdk::Rights::kMayNotWrite
             ? "the credential may not write there"
             : "";
}

absl::Status Round::Clear() {
  const sdk::Session& session = *visit_.connection().session;
  RETURN_IF_ERROR(
      session.channel().CheckBudget(session.WriteTerms(/*creating=*/false), absl::Seconds(10)));
  return visit_.CheckCurrent();
}

Outcome Round::Failed(const absl::Status& error, std::string_view event) const {
  return lifecycle::OutcomeOf(
      visit_.redactor().Error(error), event,
      {visit_.Now(), visit_.poll_interval(), visit_.entry().memory.failures});
}

Outcome Round::OutcomeOf(const std::vector<Gap>& gaps) const {
  const Gap& first = *std::ranges::min_element(gaps, {}, [](const Gap& gap) {
    return std::tuple(observe::IsPending(gap.error), std::string_view(gap.what),
                      std::string_view(gap.where));
  });
  return Failed(
      Prefix(absl::StrCat("observe failed: ", first.what, " (", first.where, ")"), first.error),
      kCannotObserve);
}

void Round::Show(json::object at_provider) {
  for (auto* field = at_provider.begin(); field != at_provider.end();) {
    field = field->value() == json::array() || field->value() == "" ? at_provider.erase(field)
                                                                    : field + 1;
  }
  object_.mutable_status()["atProvider"] = std::move(at_provider);
  object_.SetCondition({"Ready", true, "Available"}, visit_.Now());
}

void Round::ForEach(std::string_view kind, Visitor visit) {
  interests_.Listen(std::string(controller::kNewKindTopic));
  // An object of a defined kind counts only by what it is bound to, since its spec is of another
  // form.
  for (const controller::Controller* defined : group_.DefinedLike(kind)) {
    defined->ForEachObject(interests_, [&](std::string_view key, lifecycle::Footprint footprint,
                                           const controller::Config& config) {
      footprint.settled = true;
      visit(key, footprint, &config == &visit_.config());
    });
  }
  group_.controller(kind)->ForEachObject(
      interests_, [&](std::string_view key, const lifecycle::Footprint& footprint,
                      const controller::Config& config) {
        visit(key, footprint, &config == &visit_.config());
      });
}

std::optional<Intent> Round::IntentOf(std::string_view kind, const kube::Key& key) {
  const controller::Controller& controller = *group_.controller(kind);
  std::optional<json::object> object = controller.Get(key);
  if (!object) return std::nullopt;
  QuietTargets targets(controller, key, interests_);
  absl::StatusOr<schema::Resolution> resolution =
      schema::ResolveReferences(controller.reconciler().schema(), *object, targets);
  json::object parameters = resolution.ok()
                                ? std::move(resolution->parameters.merged)
                                : schema::ParametersOf(JsonView(*object)["spec"]).merged;
  return Intent{*std::move(object), std::move(parameters),
                resolution.ok() && resolution->lost.ok()};
}

absl::StatusOr<bool> Round::UserWrote(std::string_view kind, JsonView object,
                                      std::string_view field) {
  const kube::Key key = kube::KeyOf(object);
  auto& [version, wrote] = vigil_.authors_[absl::StrCat(key, " ", field)];
  if (const std::string_view now = object["metadata"]["resourceVersion"].text(); version != now) {
    ASSIGN_OR_RETURN(wrote, controller::UserWrote(*group_.controller(kind), key,
                                                  absl::StrCat("forProvider.", field)));
    version = now;
  }
  return wrote;
}

}  // namespace frugal::estate
