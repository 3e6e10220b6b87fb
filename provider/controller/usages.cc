#include "provider/controller/usages.h"

#include "absl/hash/hash.h"
#include "provider/base/log.h"
#include "provider/controller/config.h"
#include "provider/controller/controller.h"

namespace frugal::controller {
namespace {

// A label's value holds at most this, and a config's name may be longer.
constexpr size_t kLongestLabel = 63;

// The list costs the API server as much as that of the resources themselves, so it waits for the
// first passes, though not for ever.
constexpr absl::Duration kPostponement = absl::Milliseconds(250);
constexpr int kMostPostponements = 240;

json::object RefTo(const Config& config) {
  return {{"kind", config.resource().kind}, {"name", kube::NameOf(config.key())}};
}

size_t HashOfRef(JsonView ref) { return absl::HashOf(ref["kind"].text(), ref["name"].text()); }

}  // namespace

void Usages::Ensure(TrackedObject& entry, JsonView object) {
  const std::shared_ptr<const Config> config = entry.config.load();
  const size_t lane = absl::HashOf(config->lane());
  if (std::exchange(entry.usage_posted_for, lane) == lane) return;
  if (config->key().empty()) return;
  const Wanted wanted{.entry = entry.weak_from_this(),
                      .name = absl::HashOf(object["metadata"]["uid"].text()),
                      .config = HashOfRef(RefTo(*config))};
  const absl::MutexLock lock(mu_);
  if (listed_) return PostUnlessListed(wanted, *listed_);
  if (waiting_.empty()) RunAfter(absl::ZeroDuration());
  waiting_.push_back(wanted);
}

void Usages::RunAfter(absl::Duration delay) {
  services_.housekeeping.Schedule(shared_from_this(), "usages", services_.clock.Now() + delay);
}

void Usages::Run() {
  if (services_.Busy() && ++postponements_ <= kMostPostponements) return RunAfter(kPostponement);
  Listed listed;
  const absl::Status status = services_.client.ForEach(resource_, [&](const json::object& object) {
    const JsonView usage(object);
    listed[absl::HashOf(usage["metadata"]["name"].text())] = HashOfRef(usage["providerConfigRef"]);
  });
  if (!status.ok()) {
    if (++failures_ == 1 && !absl::IsCancelled(status)) {
      LogInfo("Cannot list; retrying",
              {{"resource", resource_.Name()}, {"error", status.message()}});
    }
    return RunAfter(Backoff(failures_, kPostponement, absl::Seconds(30)));
  }
  const absl::MutexLock lock(mu_);
  for (const Wanted& wanted : std::exchange(waiting_, {})) PostUnlessListed(wanted, listed);
  listed.rehash(0);
  listed_ = std::move(listed);
}

// What was listed counts once, since a write may then outdate it.
void Usages::PostUnlessListed(const Wanted& wanted, Listed& listed) {
  const auto found = listed.extract(wanted.name);
  if (found && found.mapped() == wanted.config) return;
  services_.trailing.Post([this, weak = wanted.entry] {
    const std::shared_ptr<TrackedObject> alive = weak.lock();
    return alive != nullptr ? Write(*alive) : absl::OkStatus();
  });
}

absl::Status Usages::Write(TrackedObject& entry) {
  const std::optional<json::object> object = entry.controller.Get(entry.key());
  const std::shared_ptr<const Config> held = entry.config.load();
  const Config& config = *held;
  if (!object || config.key().empty()) return absl::OkStatus();
  const JsonView metadata = JsonView(*object)["metadata"];
  // A namespace that is being deleted refuses new objects.
  if (metadata["deletionTimestamp"]) return absl::OkStatus();

  const kube::Resource& user = entry.controller.resource();
  const json::object user_ref = {
      {"apiVersion", user.ApiVersion()}, {"kind", user.kind}, {"name", metadata["name"].text()}};
  json::object labels = {{"crossplane.io/provider-config-kind", config.resource().kind}};
  if (const std::string_view name = kube::NameOf(config.key()); name.size() <= kLongestLabel) {
    labels["crossplane.io/provider-config"] = name;
  }
  const json::object usage = {
      {"apiVersion", resource_.ApiVersion()},
      {"kind", resource_.kind},
      {"metadata",
       {{"namespace", metadata["namespace"].text()},
        {"name", metadata["uid"].text()},
        {"labels", std::move(labels)},
        {"ownerReferences", json::array({json::value(kube::ControllerReference(*object))})}}},
      {"providerConfigRef", RefTo(config)},
      {"resourceRef", user_ref}};
  // A create costs the API server less than an apply, and is nearly always enough.
  const absl::Status created = services_.client.Create(resource_, usage).status();
  return absl::IsAlreadyExists(created) ? services_.client.Apply(resource_, usage).status()
                                        : created;
}

}  // namespace frugal::controller
