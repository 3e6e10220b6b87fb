#include "provider/controller/driver.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/bind_front.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/controller/connection_secret.h"
#include "provider/controller/group.h"
#include "provider/controller/targets.h"
#include "provider/controller/visit.h"
#include "provider/lifecycle/commands.h"
#include "provider/lifecycle/looks.h"
#include "provider/lifecycle/pass.h"

namespace frugal::controller {
namespace {

using Misses = observe::Reader::Misses;
template <typename Request>
using Answer = std::optional<typename Request::Answer>;

// Under Budget::kLongestWait, so that a write that was let through here is rarely refused there.
constexpr absl::Duration kBudgetPatience = absl::Seconds(10);

// While prefetching, it abandons the pass at the first request that would wait or write.
class Driver {
 public:
  Driver(Visit& visit, const sdk::Kind& kind)
      : visit_(visit),
        kind_(kind),
        services_(visit.services()),
        controller_(visit.controller()),
        object_(visit.object()),
        metadata_(object_.metadata().object()),
        interests_(services_.target_topics, visit.entry()) {}

  absl::Time Now() const { return visit_.Now(); }

  Answer<lifecycle::Gather> Do(const lifecycle::Gather& /*request*/) {
    const Config& config = visit_.config();
    lifecycle::Gather::Answer answer{
        .safeguards = visit_.config().Safeguards(),
        .config_address = lifecycle::AddressOf(config.resource(), config.key()),
        .resolution = object_.deleting() ? schema::Resolution{schema::ParametersOf(object_.spec())}
                                         : Resolve()};
    if (object_.deleting() || !object_.annotation(lifecycle::kBoundTo).empty()) return answer;
    const auto kept = services_.kept.Find(controller_.resource(), key());
    if (kept.ok()) answer.kept = *kept;
    if (!kept.ok() && !visit_.prefetching()) answer.resolution = kept.status();
    found_kept_ = found_kept_ || answer.kept.has_value();
    return answer;
  }

  Answer<lifecycle::Connect> Do(const lifecycle::Connect& request) {
    looks_ = {};
    if (const absl::Status status = visit_.Connect(); !status.ok())
      return lifecycle::Connect::Answer{status, /*lasting=*/true};
    sdk::Session& session = *visit_.connection().session;
    absl::StatusOr<sdk::Account> account = session.AccountOf(
        kind_.account.empty() ? *request.parameters : kind_.account, visit_.reader());
    visit_.pending = observe::IsPending(account.status());
    if (!account.ok()) return lifecycle::Connect::Answer{account.status()};
    return lifecycle::Connect::Answer{
        lifecycle::Connect::Link{*std::move(account), session.timing(), visit_.poll_interval()}};
  }

  Answer<lifecycle::Look> Do(const lifecycle::Look& request) {
    observe::Reader& reader = visit_.reader();
    if (request.distrust_snapshots && visit_.prefetching()) return std::nullopt;
    if (request.distrust_snapshots) reader.DistrustAll();
    if (request.start_over)
      reader.StartOver(visit_.prefetching() ? Misses::kHinted : *request.start_over);
    const sdk::Inspection::Means means{kind_,
                                       *visit_.connection().session,
                                       reader,
                                       metadata_,
                                       absl::bind_front(&Visit::ReadSecret, &visit_),
                                       absl::bind_front(&Driver::UidOfSecret, this)};
    absl::StatusOr<lifecycle::Sighting> sighting = looks_.See(means, request);
    visit_.pending = observe::IsPending(sighting.status());
    if (!sighting.ok()) return visit_.redactor().Error(sighting.status());
    for (auto& field : sighting->seen.fields) visit_.redactor().Strings(field.value());
    return sighting;
  }

  Answer<lifecycle::Claim> Do(const lifecycle::Claim& request) {
    lifecycle::Standing standing = controller_.claims().Claim(visit_.entry(), request.stake);
    if (visit_.prefetching()) return std::nullopt;
    if (request.stake.id != 0)
      controller_.Returned(visit_.entry(), JsonView(metadata_)["uid"].text());
    if (!standing.offer && !(standing.rival && request.stake.may_hold)) return standing;

    // Only here, where two objects contend, is it worth a request to learn what each may do.
    const Connection& own = visit_.connection();
    const std::optional<json::object> rival = controller_.Get(standing.rival.value_or(""));
    if (rival && !standing.offer) {
      const absl::StatusOr<Connection> theirs = controller_.ConfigOf(*rival)->Connect();
      if (theirs.ok() && theirs->credential == own.credential) return standing;
      standing.rival_disproved |= theirs.ok() && theirs->Rights() == sdk::Rights::kMayNotWrite;
    }
    standing.proven =
        standing.offer == own.credential ||
        ((standing.offer || standing.rival_disproved) && own.Rights() == sdk::Rights::kMayWrite);
    return standing;
  }

  Answer<lifecycle::Offer> Do(const lifecycle::Offer& request) {
    // Whatever the heirs may be, the reads that a delete needs are worth sharing.
    if (visit_.prefetching()) return lifecycle::Succession();
    std::optional<size_t> credential;
    if (request.open) {
      const absl::StatusOr<Connection> connection = visit_.config().Connect(/*deleting=*/true);
      credential = connection.ok() ? connection->credential : 0;
    }
    // Asked first, since an object stakes its claim before it counts as examined.
    const bool unexamined = controller_.HasUnexaminedRivals(visit_.entry());
    lifecycle::Succession succession =
        controller_.claims().Offer(visit_.entry(), request.id, request.intents, credential);
    succession.unexamined = unexamined;
    if (const auto heir = succession.heir ? controller_.Get(*succession.heir) : std::nullopt) {
      succession.heir_unsaved =
          lifecycle::IdClaim(lifecycle::Binding::Of(*heir).Locator()) != request.id;
    }
    return succession;
  }

  Answer<lifecycle::AskBrake> Do(lifecycle::AskBrake request) {
    request.subject.kind = &controller_.reconciler().schema();
    lifecycle::Brake& brake = controller_.group().brake();
    if (!request.deletion) return brake.JudgeRecreation(request.subject, Now());
    // Until every kind is listed, some of the burst is unknown.
    if (!controller_.group().Synced()) {
      return lifecycle::Verdict{lifecycle::Verdict::Type::kWait, Now() + absl::Seconds(1)};
    }
    return visit_.config().JudgeDeletion(request.subject, *request.deletion);
  }

  Answer<lifecycle::Clear> Do(const lifecycle::Clear& request) {
    const sdk::Session& session = *visit_.connection().session;
    RETURN_IF_ERROR(session.channel().CheckBudget(
        session.WriteTerms(request.creating && !kind_.schema.link), kBudgetPatience));
    // A create is preceded by a guarded write to the object, which is the better check.
    return request.creating ? controller_.group().CheckFollowing() : visit_.CheckCurrent();
  }

  Answer<lifecycle::Save> Do(const lifecycle::Save& request) {
    if (visit_.prefetching()) return std::nullopt;
    return visit_.Patch(request.patch);
  }

  Answer<lifecycle::Write> Do(const lifecycle::Write& request) {
    sdk::Written written = visit_.Audited(request, [&] { return looks_.Perform(request); });
    visit_.reader().Wrote();
    if (!written.status.ok()) return written;
    *visit_.connection().has_written = true;
    if (request.drifted_for) controller_.metrics().DriftRepaired(*request.drifted_for);
    return written;
  }

  Answer<lifecycle::Keep> Do(const lifecycle::Keep& request) {
    if (visit_.prefetching()) return std::nullopt;
    return services_.kept.Keep(controller_.resource(), key(), *request.binding);
  }

  Answer<lifecycle::Publish> Do(const lifecycle::Publish& request) {
    return PublishConnectionDetails(services_, visit_.secrets(), object_.view(), *request.details,
                                    request.may_write);
  }

  void Wrap(const lifecycle::Pass& pass, const lifecycle::Finish& finish) {
    if (finish.stake) controller_.claims().Claim(visit_.entry(), *finish.stake);
    if (visit_.prefetching()) return;
    for (const lifecycle::Event& event : pass.events()) visit_.Emit(event);
    if (finish.read_again) visit_.reader().Wrote();
    if (finish.released) {
      controller_.metrics().Deleted(
          Now() - ParseTimestamp(JsonView(metadata_)["deletionTimestamp"].text()));
    }
    if (found_kept_ && pass.binding().bound()) {
      services_.kept.Discard(controller_.resource(), key());
    }
  }

 private:
  const kube::Key& key() const { return visit_.entry().key(); }

  absl::StatusOr<schema::Resolution> Resolve() {
    interests_.StartOver();
    ClusterTargets targets(controller_, key(), interests_);
    return schema::ResolveReferences(kind_.schema, object_.view(), targets);
  }

  absl::StatusOr<std::string> UidOfSecret(std::string_view name) const {
    ASSIGN_OR_RETURN(const auto secret,
                     services_.secrets.Read(kube::MakeKey(kube::NamespaceOf(key()), name)));
    return JsonView(secret->metadata)["uid"].id();
  }

  Visit& visit_;
  const sdk::Kind& kind_;
  Services& services_;
  Controller& controller_;
  kube::Draft& object_;
  const json::object metadata_;  // A copy, since saving replaces the draft's.
  Topics::Interests interests_;
  lifecycle::Looks looks_;
  bool found_kept_ = false;
};

class LifecycleReconciler : public Reconciler {
 public:
  explicit LifecycleReconciler(const sdk::Kind& kind) : kind_(kind) {}

  const schema::Schema& schema() const override { return kind_.schema; }

  lifecycle::Outcome Reconcile(Visit& visit) override {
    lifecycle::Memory copy = visit.entry().memory;
    lifecycle::Pass pass(kind_.schema, visit.object(),
                         visit.prefetching() ? copy : visit.entry().memory,
                         {.management_policies = visit.services().options.management_policies});
    Driver driver(visit, kind_);
    std::optional<lifecycle::Finish> finish = pass.Run(driver);
    if (!finish) return lifecycle::Outcome::Silent();
    driver.Wrap(pass, *finish);
    return std::move(finish->outcome);
  }

 private:
  const sdk::Kind& kind_;
};

}  // namespace

std::unique_ptr<Reconciler> DriveLifecycle(const sdk::Kind& kind) {
  return std::make_unique<LifecycleReconciler>(kind);
}

}  // namespace frugal::controller
