#include "provider/cli/plan/resource.h"

#include <algorithm>
#include <utility>

#include "absl/functional/bind_front.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/cli/manifests/object_names.h"
#include "provider/lifecycle/looks.h"

namespace frugal::cli {
namespace {

using Misses = observe::Reader::Misses;
template <typename Request>
using Answer = std::optional<typename Request::Answer>;

// Whether a value that is not known yet is one that says where the resource is.
bool NamesParent(const schema::Fields& fields, const json::object& awaited) {
  return std::ranges::any_of(fields, [&](const schema::Field& field) {
    const auto is_parent = [](const schema::Field& each) {
      return each.options->reference().parent();
    };
    return awaited.contains(field.name) && (field.options->identity() || is_parent(field) ||
                                            std::ranges::any_of(field.children, is_parent));
  });
}

bool IsPaused(const Manifest& manifest) {
  const auto policies =
      lifecycle::PoliciesOf(kube::Draft(manifest.object), /*feature_enabled=*/true);
  return std::holds_alternative<lifecycle::Outcome>(policies);
}

}  // namespace

class Resource::Recorder {
 public:
  Recorder(Resource& resource, kube::Draft& object, observe::Reader& reader)
      : resource_(resource),
        schema_(resource.kind.schema),
        object_(object),
        reader_(reader),
        stage_(resource.stage_) {}

  absl::Time Now() const { return resource_.connection().session().Now(); }

  Answer<lifecycle::Gather> Do(const lifecycle::Gather& /*request*/) {
    return lifecycle::Gather::Answer{.safeguards = resource_.connection().safeguards(),
                                     .config_address = "CONFIG",
                                     .resolution = schema::Resolution{resource_.parameters}};
  }

  Answer<lifecycle::Connect> Do(const lifecycle::Connect& request) {
    sdk::Session& session = resource_.connection().session();
    const json::object& fixed = resource_.kind.account;
    absl::StatusOr<sdk::Account> account =
        session.AccountOf(fixed.empty() ? *request.parameters : fixed, reader_);
    if (error = account.status(); !error.ok()) return std::nullopt;
    return lifecycle::Connect::Answer{
        lifecycle::Connect::Link{*std::move(account), session.timing(), absl::Minutes(1)}};
  }

  Answer<lifecycle::Look> Do(lifecycle::Look look) {
    json::object& parameters = look.query.parameters;
    json::object awaited;
    for (const auto& [name, value] : resource_.awaited_) {
      if (JsonView(parameters)[name].Copy() == value) awaited[name] = value;
    }
    // Nothing exists yet inside something that does not.
    if (NamesParent(schema_.parameters, awaited)) return lifecycle::Sighting();
    for (const auto& field : awaited) parameters.erase(field.key());
    for (const std::string& field : resource_.unread_secrets) parameters.erase(field);

    // Nothing is written, so only a miss that may be a rename is worth a request.
    const bool may_be_renamed = !schema_.link && !look.query.external_name.empty();
    if (look.start_over) reader_.StartOver(may_be_renamed ? Misses::kConfirmed : Misses::kHinted);
    const JsonView metadata = resource_.manifest.view()["metadata"];
    const sdk::Inspection::Means means{
        resource_.kind, resource_.connection().session(), reader_, metadata,
        absl::bind_front(&Secrets::Read, &resource_.secrets_, metadata["namespace"].text())};
    absl::StatusOr<lifecycle::Sighting> sighting = looks_.See(means, look);
    if (error = sighting.status(); !error.ok()) return std::nullopt;
    if (sighting->exists() && look.compare_with != nullptr)
      AddAwaited(awaited, *look.compare_with, sighting->drift);
    if (WillBeMet(sighting->seen.obstacle)) sighting->seen.obstacle.clear();
    return sighting;
  }

  Answer<lifecycle::Claim> Do(const lifecycle::Claim& request) {
    if (stage_ == nullptr) return lifecycle::Standing();
    lifecycle::Standing standing = claims().Claim(resource_, request.stake);
    standing.proven = true;
    return standing;
  }

  Answer<lifecycle::Offer> Do(const lifecycle::Offer& request) {
    if (stage_ == nullptr) return lifecycle::Succession();
    lifecycle::Succession succession = claims().Offer(resource_, request.id, request.intents, 0);
    if (succession.heir || succession.waiter)
      rehearsal.heir = succession.heir ? succession.heir : succession.waiter;
    return succession;
  }

  Answer<lifecycle::AskBrake> Do(lifecycle::AskBrake request) {
    if (stage_ == nullptr || !request.deletion) return lifecycle::Verdict();
    request.subject.uid = absl::StrCat(schema_.resource.kind, " ", resource_.key());
    return stage_->brake.JudgeDeletion(request.subject, resource_.connection().login().name,
                                       *resource_.connection().safeguards(), *request.deletion,
                                       stage_->now + lifecycle::Brake::kLongestGathering);
  }

  Answer<lifecycle::Save> Do(const lifecycle::Save& request) {
    json::object stored = object_.stored();
    ApplyMergePatch(stored, request.patch);
    return stored;
  }

  Answer<lifecycle::Write> Do(const lifecycle::Write& request) {
    if (request.operation != lifecycle::Operation::kDelete || object_.deleting()) {
      rehearsal.write = request;
      return std::nullopt;
    }
    const lifecycle::Binding binding = lifecycle::Binding::Of(object_.view());
    rehearsal.left = {binding.id, binding.external_name};
    return sdk::Written();
  }

  static Answer<lifecycle::Clear> Do(const lifecycle::Clear& /*request*/) {
    return absl::OkStatus();
  }
  static Answer<lifecycle::Keep> Do(const lifecycle::Keep& /*request*/) { return absl::OkStatus(); }
  static Answer<lifecycle::Publish> Do(const lifecycle::Publish& /*request*/) {
    return std::vector<std::string>();
  }

  lifecycle::Claims& claims() const { return stage_->claims[&resource_.kind]; }

  absl::Status error;
  Rehearsal rehearsal;

 private:
  // What is awaited differs from whatever is there, even where the kind did not read that.
  static void AddAwaited(const json::object& awaited, const json::object& declared,
                         sdk::Drift& drift) {
    for (const auto& [name, value] : awaited) {
      if (!declared.contains(name) || std::ranges::any_of(drift.differences, [&](const auto& each) {
            return each.field() == name;
          })) {
        continue;
      }
      drift.differences.push_back({.path = name, .declared = value});
      std::erase_if(drift.remarks,
                    [&](const std::string& remark) { return remark.starts_with(name); });
    }
  }

  // The cluster will have the Secrets that the manifests lack, and the parents that they create.
  bool WillBeMet(std::string_view obstacle) const {
    if (obstacle.empty()) return false;
    if (std::ranges::any_of(resource_.unread_secrets, [&](const std::string& field) {
          return absl::StrContains(obstacle, field) || absl::StrContains(obstacle, "SecretRef");
        })) {
      return true;
    }
    if (stage_ == nullptr) return false;
    // A link that is named by its object has no field for its parent, and is named after it.
    if (schema_.link && schema_.options->named_by_object()) {
      const std::string ending = " " + SlugOf(resource_);
      return std::ranges::any_of(stage_->creations,
                                 [&](const auto& each) { return each.ends_with(ending); });
    }
    return std::ranges::any_of(schema_.parameters, [&](const schema::Field& field) {
      const std::string_view value = JsonView(resource_.parameters.merged)[field.name].text();
      return field.options->has_reference() &&
             stage_->creations.contains(
                 absl::StrCat(field.options->reference().kind(), " ", Slug(value)));
    });
  }

  Resource& resource_;
  const schema::Schema& schema_;
  kube::Draft& object_;
  observe::Reader& reader_;
  Stage* const stage_;
  lifecycle::Looks looks_;
};

std::string SlugOf(const Resource& resource) {
  const JsonView parameters(resource.parameters.merged);
  const JsonView metadata = resource.manifest.view()["metadata"];
  for (const schema::Field& field : resource.kind.schema.parameters) {
    const std::string_view name = parameters[field.name].text();
    if (schema::IsNaming(field) && !field.options->has_reference() && !name.empty())
      return Slug(name);
  }
  const JsonView given = metadata["annotations"][lifecycle::kExternalName];
  return Slug((given ? given : metadata["name"]).text());
}

Resource::Resource(const Manifest& manifest, const sdk::Kind& kind, Connection& connection,
                   const Secrets& secrets, bool applied)
    : Job(connection),
      manifest(manifest),
      kind(kind),
      paused(IsPaused(manifest)),
      read_only(JsonView(connection.login().spec)["readOnly"].flag()),
      secrets_(secrets),
      applied_(applied),
      key_(kube::KeyOf(manifest.object)) {
  // An object that was exported from a cluster brings its binding along.
  kube::Draft object(manifest.object);
  lifecycle::ForgetCreates(object);
  // A paused object is still looked for, since others may refer to it.
  object.SetAnnotation(lifecycle::kPaused, "");
  if (paused) object.mutable_spec()["managementPolicies"] = json::array{"Observe"};
  object_ = object.view().object();
  Child(object_, "metadata").erase("deletionTimestamp");
  Child(object_, "metadata")["uid"] = "UID";
}

bool Resource::LacksSecret(const schema::Field& field, JsonView value) const {
  if (value.is_array()) {
    return std::ranges::any_of(value.array(),
                               [&](JsonView element) { return LacksSecret(field, element); });
  }
  if (!value.is_object()) return false;
  if (field.name.ends_with("SecretRef")) {
    const std::string_view ns = manifest.view()["metadata"]["namespace"].text();
    return absl::IsNotFound(secrets_.Read(ns, value["name"].text(), value["key"].text()).status());
  }
  return std::ranges::any_of(field.children, [&](const schema::Field& child) {
    return LacksSecret(child, value[child.name]);
  });
}

void Resource::Prepare(schema::Parameters resolved, const Resource* earlier) {
  parameters = std::move(resolved);
  for (const schema::Field& field : kind.schema.parameters) {
    const json::value* const value = parameters.merged.if_contains(field.name);
    if (value == nullptr) continue;
    if (absl::StrContains(json::serialize(*value), kKnownAfterCreate)) {
      awaited_[field.name] = *value;
    } else if (LacksSecret(field, *value)) {
      unread_secrets.push_back(field.name);
    }
  }
  if (earlier == nullptr || !earlier->exists() || !earlier->bound()) return;
  // The cluster has recorded these, which is how it tells a rename from a create.
  const JsonView recorded(earlier->rehearsal.object);
  json::object& annotations = Child(Child(object_, "metadata"), "annotations");
  for (const std::string_view name : {lifecycle::kId, lifecycle::kBoundTo}) {
    annotations[name] = recorded["metadata"]["annotations"][name].text();
  }
  Child(object_, "status")["boundTo"] = recorded["status"]["boundTo"].Copy();
}

void Resource::Enter(Stage& stage, bool deleting) {
  stage_ = &stage;
  rehearsal.left.reset();
  if (deleting) {
    object_ = rehearsal.object;
    Child(object_, "metadata")["deletionTimestamp"] = FormatTimestamp(stage.now);
    Child(object_, "metadata")["finalizers"] = json::array{lifecycle::kFinalizer};
  }
  const lifecycle::Binding binding = lifecycle::Binding::Of(object_);
  const auto policies = lifecycle::Policies::Parse(JsonView(object_)["spec"]["managementPolicies"]);
  if (!binding.bound() || !policies->manages()) return;
  stage.claims[&kind].Claim(*this, {.id = lifecycle::IdClaim(binding.Locator()), .may_hold = true});
  const std::string account = lifecycle::Brake::KeyOf(binding.account);
  stage.brake.CountManaged(account, kind.schema, 1);
  if (deleting && policies->remove) {
    stage.brake.Announce({account, &kind.schema, absl::StrCat(manifest.kind(), " ", key_)},
                         /*held=*/false, stage.now);
  }
}

absl::Status Resource::Attempt(observe::Reader& reader) {
  kube::Draft object(object_);
  // Whatever the controllers would wait for has had its time.
  lifecycle::Memory memory{.first_seen = absl::UnixEpoch(),
                           .awaiting_heir_since = absl::UnixEpoch()};
  lifecycle::Pass pass(kind.schema, object, memory, {.trusting = applied_});
  Recorder recorder(*this, object, reader);
  const std::optional<lifecycle::Finish> finish = pass.Run(recorder);
  RETURN_IF_ERROR(recorder.error);
  if (finish && finish->stake && stage_ != nullptr) recorder.claims().Claim(*this, *finish->stake);
  // What it has inherited stays its own if it is rehearsed again.
  if (stage_ != nullptr && pass.binding().bound() && !lifecycle::Binding::Of(object_).bound()) {
    object_ = object.view().object();
  }
  if (stage_ != nullptr && !recorder.rehearsal.left) recorder.rehearsal.left = rehearsal.left;
  rehearsal = std::move(recorder.rehearsal);
  rehearsal.object = object.view().object();
  rehearsal.step = pass.step();
  rehearsal.found = pass.found();
  if (finish) rehearsal.outcome = finish->outcome;
  return absl::OkStatus();
}

}  // namespace frugal::cli
