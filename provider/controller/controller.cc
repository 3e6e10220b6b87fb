#include "provider/controller/controller.h"

#include <algorithm>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "provider/base/status.h"
#include "provider/controller/group.h"
#include "provider/lifecycle/binding.h"
#include "provider/lifecycle/pass.h"
#include "provider/lifecycle/policies.h"
#include "provider/schema/references.h"

namespace frugal::controller {
namespace {

bool RefersTo(const schema::Fields& fields, std::string_view kind) {
  return std::ranges::any_of(fields, [&](const schema::Field& field) {
    return field.options->reference().kind() == kind || RefersTo(field.children, kind);
  });
}

// An object that is paused, or whose policies are mistyped, still owns what it did.
lifecycle::Policies RightsOf(JsonView object) {
  const auto policies = lifecycle::Policies::Parse(object["spec"]["managementPolicies"]);
  return policies.ok() && policies->observe ? *policies : lifecycle::Policies{.update = true};
}

bool IsTrue(JsonView object, std::string_view condition) {
  return kube::FindCondition(object, condition)["status"].text() == "True";
}

}  // namespace

size_t Fingerprint(JsonView object) {
  const JsonView metadata = object["metadata"];
  size_t annotations = 0;
  for (const auto& [name, value] : metadata["annotations"].object()) {
    if (name == "kubectl.kubernetes.io/last-applied-configuration") continue;
    annotations += absl::HashOf(std::string_view(name), JsonView(value).text());
  }
  const std::hash<json::array> hash;
  return absl::HashOf(annotations, metadata["generation"].integer(),
                      metadata["deletionTimestamp"].text(), hash(metadata["finalizers"].array()),
                      hash(metadata["ownerReferences"].array()));
}

Controller::Controller(Group& group, std::unique_ptr<Reconciler> reconciler, Controller* like)
    : group_(group),
      services_(group.services()),
      reconciler_(std::move(reconciler)),
      metrics_(resource()),
      any_change_(Topic("*")),
      is_target_(like != nullptr || std::ranges::any_of(group.backend().kinds,
                                                        [&](const sdk::Kind& other) {
                                                          return RefersTo(other.schema.parameters,
                                                                          resource().kind);
                                                        })),
      claims_(like != nullptr ? like->claims_ : own_claims_) {}

std::shared_ptr<Config> Controller::ConfigOf(JsonView object) const {
  const JsonView parameters = object["spec"]["forProvider"];
  if (!reconciler_->NeedsConfig(parameters)) return group_.ConfigOf({});
  return group_.Beside(reconciler_->ConfigGroup(parameters)).ConfigOf(object);
}

void Controller::Start() {
  cache_.Start(services_.caches, {.resource = resource(),
                                  .on_change =
                                      [this](const kube::Key& key, const json::object* object) {
                                        object != nullptr ? OnChange(key, *object) : OnDelete(key);
                                      },
                                  .on_state = [this](kube::CacheState) { OnLoaded(); }});
}

void Controller::Stop() {
  cache_.Stop();
  const absl::MutexLock lock(mu_);
  for (const auto& [key, entry] : entries_) {
    entry->subscription.Clear();
    entry->own_state = nullptr;
    services_.secret_topics.Forget(*entry);
  }
}

void Controller::OnChange(const kube::Key& key, JsonView object) {
  const std::shared_ptr<Config> config = ConfigOf(object);
  const lifecycle::Binding binding = lifecycle::Binding::Of(object);
  const absl::MutexLock lock(mu_);
  auto found = entries_.find(key);
  const bool is_new = found == entries_.end();
  if (is_new) {
    auto made =
        std::make_shared<TrackedObject>(*this, key, ++services_.arrivals, services_.clock.Now());
    found = entries_.emplace(made->key(), made).first;
    made->uid_ = absl::HashOf(object["metadata"]["uid"].text());
    unexamined_.insert(made->arrival);
  }
  TrackedObject& entry = *found->second;
  if (const std::shared_ptr<Config> before = entry.config.exchange(config); before != config) {
    if (before != nullptr) before->RemoveUser(entry);
    config->AddUser(entry);
  }
  if (object["metadata"]["deletionTimestamp"] && entry.deletion_arrival_ == 0) {
    entry.deletion_arrival_ = services_.arrivals;
  }
  Count(entry, object);
  InformBrake(entry, object, binding);
  if (is_target_) Publish(entry, object);

  const size_t fingerprint = Fingerprint(object);
  const bool changed = std::exchange(entry.fingerprint_, fingerprint) != fingerprint;
  const lifecycle::Footprint footprint = lifecycle::Footprint::Of(object, binding);
  if (std::exchange(entry.footprint_, footprint) != footprint || changed)
    services_.target_topics.Notify(any_change_);
  // A CRD that is installed late loads its first list after having been absent.
  if (is_new && !cache_.synced()) loaded_ = false;
  if (!loaded_) {
    if (is_new) {
      const JsonView metadata = object["metadata"];
      const std::string locator = binding.Locator();
      listed_.push_back({.rank = {metadata["deletionTimestamp"].present(),
                                  object["status"]["boundTo"]["id"].text() != locator,
                                  metadata["creationTimestamp"].id()},
                         .entry = found->second,
                         .id = RightsOf(object).manages() ? lifecycle::IdClaim(locator) : 0});
    }
    return;
  }
  if (changed && !entry.checked_out_) entry.Wake();
}

// Owners take up their claims before any pass can make another.
void Controller::OnLoaded() {
  {
    const absl::MutexLock lock(mu_);
    if (!cache_.loaded()) return;
    std::vector<Listed> listed = std::exchange(listed_, {});
    std::erase_if(listed, [](const Listed& object) { return object.entry->gone_; });
    std::ranges::stable_sort(listed, {}, &Listed::rank);
    for (const Listed& object : listed) {
      claims_.Claim(*object.entry, {.id = object.id, .may_hold = true});
      if (object.entry->deletion_arrival_ != 0)
        object.entry->deletion_arrival_ = services_.arrivals;
    }
    loaded_ = true;
    for (const Listed& object : listed) {
      // What has never settled goes before what only needs checking.
      const bool settled = object.entry->tally_.ready && object.entry->deletion_arrival_ == 0;
      object.entry->Schedule(services_.clock.Now(),
                             settled ? Priority::kRoutine : Priority::kChange);
    }
  }
  services_.target_topics.Notify(Topic(""));
  services_.target_topics.Notify(any_change_);
  group_.OnKindSynced();
}

void Controller::OnDelete(const kube::Key& key) {
  std::shared_ptr<TrackedObject> entry;
  {
    const absl::MutexLock lock(mu_);
    auto node = entries_.extract(key);
    if (node.empty()) return;
    entry = std::move(node.mapped());
    entry->gone_ = true;
    unexamined_.erase(entry->arrival);
    entry->config.load()->RemoveUser(*entry);
    Count(*entry, {});
    InformBrake(*entry, {}, {});
    services_.target_topics.Notify(any_change_);
    if (is_target_) Publish(*entry, {});
    if (entry->checked_out_) return;
  }
  Discard(*entry);
}

void Controller::Discard(TrackedObject& entry) {
  entry.subscription.Clear();
  entry.own_state = nullptr;
  claims_.Withdraw(entry);
  services_.secret_topics.Forget(entry);
  services_.target_topics.Forget(entry);
  services_.reconciles.Cancel(entry);
}

void Controller::Count(TrackedObject& entry, JsonView object) const {
  const KindMetrics::Tally tally{.exists = object.present(),
                                 .ready = IsTrue(object, "Ready"),
                                 .synced = IsTrue(object, "Synced"),
                                 .drifted = IsTrue(object, lifecycle::kDrifted),
                                 .held = lifecycle::AwaitsApproval(object)};
  metrics_.Recount(std::exchange(entry.tally_, tally), tally);
}

void Controller::InformBrake(TrackedObject& entry, JsonView object,
                             const lifecycle::Binding& binding) {
  lifecycle::Brake& brake = group_.brake();
  const schema::Schema& kind = reconciler_->schema();
  const lifecycle::Policies policies = RightsOf(object);
  const bool counts = policies.manages() && binding.bound() && !binding.lacks_account();
  const std::string account = counts ? lifecycle::Brake::KeyOf(binding.account) : "";
  const bool moved = account != (entry.account_ != nullptr ? *entry.account_ : "");
  const bool doomed = counts && policies.remove && object["metadata"]["deletionTimestamp"];
  if (moved || !doomed) {
    if (const auto uid = std::move(entry.doomed_uid_)) brake.Forget(*entry.account_, *uid);
  }
  if (moved) {
    if (entry.account_ != nullptr) brake.CountManaged(*entry.account_, kind, -1);
    if (counts && (last_account_ == nullptr || *last_account_ != account)) {
      last_account_ = std::make_shared<const std::string>(account);
    }
    entry.account_ = counts ? last_account_ : nullptr;
    if (counts) brake.CountManaged(account, kind, 1);
  }
  if (!doomed) return;
  entry.doomed_uid_ = std::make_unique<std::string>(object["metadata"]["uid"].text());
  brake.Announce({account, &kind, *entry.doomed_uid_}, lifecycle::IsDeletionHeld(object),
                 services_.clock.Now());
}

void Controller::WakeAll() {
  const absl::MutexLock lock(mu_);
  for (const auto& [key, entry] : entries_) entry->Wake();
}

void Controller::Returned(const TrackedObject& entry, std::string_view uid) {
  const absl::MutexLock lock(mu_);
  if (entry.account_ != nullptr) group_.brake().Returned(*entry.account_, uid);
}

void Controller::Publish(TrackedObject& entry, JsonView object) {
  const std::vector<std::string> terms =
      object ? schema::SelectorTerms(object) : std::vector<std::string>();
  const size_t published =
      absl::HashOf(terms, object["status"]["boundTo"]["id"].text(),
                   std::hash<json::object>()(object["status"]["atProvider"].object()));
  if (std::exchange(entry.published_, published) == published) return;
  services_.target_topics.Notify(Topic(entry.key()));
  for (const std::string& term : labels_.Set(entry.key(), terms)) {
    services_.target_topics.Notify(Topic(term));
  }
}

absl::StatusOr<json::object> Controller::Patch(const kube::Key& key, const json::object& patch) {
  ASSIGN_OR_RETURN(json::object reply, services_.client.Patch(resource(), key, patch));
  cache_.Store(reply);
  return reply;
}

absl::StatusOr<json::object> Controller::PatchStatus(const kube::Key& key,
                                                     const json::object& patch) {
  ASSIGN_OR_RETURN(json::object reply, services_.client.PatchStatus(resource(), key, patch));
  cache_.Store(reply);
  return reply;
}

std::optional<json::object> Controller::CheckOut(TrackedObject& entry) {
  {
    const absl::MutexLock lock(mu_);
    if (entry.gone_) return std::nullopt;
    if (entry.checked_out_ || !loaded_) {
      if (loaded_) entry.Wake();
      return std::nullopt;
    }
    entry.checked_out_ = true;
  }
  std::optional<json::object> object = cache_.Get(entry.key());
  // The cache runs ahead of its callbacks, and may already hold a successor of the same name.
  if (object && absl::HashOf(JsonView(*object)["metadata"]["uid"].text()) == entry.uid_) {
    return object;
  }
  CheckIn(entry, std::nullopt);
  return std::nullopt;
}

void Controller::CheckIn(TrackedObject& entry, std::optional<size_t> handled) {
  {
    const absl::MutexLock lock(mu_);
    entry.checked_out_ = false;
    if (!entry.gone_) {
      if (handled && entry.fingerprint_ != *handled) entry.Wake();
      return;
    }
  }
  Discard(entry);
}

void Controller::MarkExamined(const TrackedObject& entry) {
  const absl::MutexLock lock(mu_);
  unexamined_.erase(entry.arrival);
}

bool Controller::HasUnexaminedRivals(const TrackedObject& deleted) const {
  const absl::MutexLock lock(mu_);
  return !unexamined_.empty() && *unexamined_.begin() <= deleted.deletion_arrival_;
}

std::string Controller::Topic(std::string_view subject) const {
  return absl::StrCat(resource().plural, ".", resource().group, " ", subject);
}

absl::Status Controller::ListenUntilLoaded(Topics::Interests& interests) const {
  if (loaded_) return absl::OkStatus();
  interests.Listen(Topic(""));
  return loaded_ ? absl::OkStatus() : StillLoading();
}

void Controller::ForEachObject(Topics::Interests& interests, ObjectVisitor visit) const {
  interests.Listen(any_change_);
  const absl::MutexLock lock(mu_);
  for (const auto& [key, entry] : entries_) visit(key, entry->footprint_, *entry->config.load());
}

absl::StatusOr<std::optional<json::object>> Controller::GetTarget(Topics::Interests& interests,
                                                                  const kube::Key& key) const {
  RETURN_IF_ERROR(ListenUntilLoaded(interests));
  interests.Listen(Topic(key));
  return cache_.Get(key);
}

absl::StatusOr<std::vector<kube::Key>> Controller::SelectTargets(
    Topics::Interests& interests, const std::vector<std::string>& terms) const {
  RETURN_IF_ERROR(ListenUntilLoaded(interests));
  // Every match has every term, so one is enough to hear of it; the last says the most.
  interests.Listen(Topic(terms.back()));
  const absl::MutexLock lock(mu_);
  return labels_.Select(terms);
}

}  // namespace frugal::controller
