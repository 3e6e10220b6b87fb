#include "provider/controller/config.h"

#include <algorithm>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/base/file.h"
#include "provider/base/status.h"
#include "provider/controller/group.h"
#include "provider/controller/tracked_object.h"

namespace frugal::controller {
namespace {

// Users come and go in crowds; their count is written once for the crowd.
constexpr absl::Duration kUserCountDelay = absl::Seconds(2);

using SecretRefReader = std::function<absl::StatusOr<std::string>(JsonView)>;

absl::StatusOr<std::string> ReadCredentials(JsonView credentials, bool namespaced,
                                            const SecretRefReader& read_secret) {
  const std::string_view source = credentials["source"].text();
  if (source.empty() || source == "None") return "";
  if (source == "Secret") return read_secret(credentials["secretRef"]);
  if (namespaced) {
    return absl::PermissionDeniedError(absl::StrFormat(
        "a namespaced ProviderConfig cannot use credentials source %s, which would lend it the "
        "provider's own; use source Secret, or a ClusterProviderConfig",
        source));
  }
  if (source == "Filesystem") return ReadFile(std::string(credentials["fs"]["path"].text()));
  if (source != "Environment") return "";
  const std::string name(credentials["env"]["name"].text());
  if (std::string value = GetEnv(name.c_str()); !value.empty()) return value;
  return absl::FailedPreconditionError(absl::StrFormat(
      "the provider has no environment variable %s; set it in a DeploymentRuntimeConfig", name));
}

absl::StatusOr<std::shared_ptr<const lifecycle::Safeguards>> SafeguardsOf(
    const absl::StatusOr<json::object>& config, const kube::Key& key, const sdk::Backend& backend) {
  RETURN_IF_ERROR(config.status());
  absl::StatusOr<lifecycle::Safeguards> safeguards = lifecycle::Safeguards::Parse(*config, backend);
  RETURN_IF_ERROR(
      Prefix(absl::StrCat(JsonView(*config)["kind"].text(), " ", key), safeguards.status()));
  return std::make_shared<const lifecycle::Safeguards>(*std::move(safeguards));
}

}  // namespace

Config::Config(Group& group, const kube::Resource& resource, kube::Key key)
    : group_(group),
      services_(group.services()),
      resource_(resource),
      key_(std::move(key)),
      lane_(absl::StrCat(resource.kind, ".", resource.group, "/", key_)),
      rank_(++services_.arrivals) {}

absl::StatusOr<Connection> Config::Connect(bool deleting) {
  const absl::MutexLock lock(connect_mu_);
  if (stale_.exchange(false)) Reconnect();
  if (deleting && held_) return *held_;
  return connection_;
}

absl::StatusOr<std::shared_ptr<const lifecycle::Safeguards>> Config::Safeguards() {
  const absl::MutexLock lock(connect_mu_);
  if (stale_.exchange(false)) Reconnect();
  return safeguards_;
}

void Config::Reconnect() {
  const bool asked = std::exchange(asked_, true);
  const absl::StatusOr<json::object> object = group_.GetConfig(resource_, key_);
  const auto before = std::exchange(safeguards_, SafeguardsOf(object, key_, group_.backend()));
  const bool same_safeguards = before.ok() && safeguards_.ok()
                                   ? **before == **safeguards_
                                   : before.status() == safeguards_.status();
  if (asked && !same_safeguards) WakeUsers(/*to_prime=*/!before.ok());

  json::object spec = object.ok() ? JsonView(*object)["spec"].object() : json::object();
  for (const std::string_view field : lifecycle::Safeguards::kFields) spec.erase(field);
  const size_t spec_digest = object.ok() ? std::hash<json::object>()(spec) | 1 : 0;
  const bool same_spec = std::exchange(spec_digest_, spec_digest) == spec_digest;
  const size_t old_secrets = secrets_digest_;
  Topics::Interests interests(services_.secret_topics, *this);
  absl::StatusOr<Connection> fresh = object.ok() ? Open(spec, interests) : object.status();
  if (!fresh.ok() && IsAmbiguous(fresh.status()) && !absl::IsCancelled(fresh.status())) {
    stale_ = true;
    Review(absl::Seconds(1));
    if (connection_.ok() && same_spec)
      return;  // A passing fault in the API server is no reason to stop.
  }
  // Making a session sends nothing, so one is made, and the old kept if it came from the same text.
  if (fresh.ok() && connection_.ok() && same_spec && secrets_digest_ == old_secrets) return;
  const bool same_error = !fresh.ok() && fresh.status() == connection_.status();
  if (connection_.ok()) {
    connection_->observer->Retire();
    held_ = *connection_;
  }
  // Credentials already held serve only the config that they were read for.
  if (!absl::IsNotFound(fresh.status()) || !same_spec) held_.reset();
  connection_ = std::move(fresh);
  if (connection_.ok()) connection_->session->Attach(connection_->observer);
  if (asked && !same_error) WakeUsers(/*to_prime=*/true);
}

absl::StatusOr<Connection> Config::Open(const json::object& spec, Topics::Interests& interests) {
  const std::string ns(kube::NamespaceOf(key_));
  size_t digest = 0;
  const SecretRefReader read_secret = [&](JsonView ref) -> absl::StatusOr<std::string> {
    const std::string_view secret_ns = ns.empty() ? ref["namespace"].text() : ns;
    if (secret_ns.empty()) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "the reference to Secret %s has no namespace; add one", ref["name"].text()));
    }
    ASSIGN_OR_RETURN(std::string value, services_.ReadSecretKey(
                                            interests, kube::MakeKey(secret_ns, ref["name"].text()),
                                            ref["key"].text()));
    digest = absl::HashOf(digest, value);
    return value;
  };
  const std::string context = absl::StrCat(resource_.kind, " ", key_);
  const absl::StatusOr<std::string> credentials =
      ReadCredentials(JsonView(spec)["credentials"], !ns.empty(), read_secret);
  RETURN_IF_ERROR(Prefix(context, credentials.status()));
  absl::StatusOr<std::shared_ptr<sdk::Session>> session = Catching([&] {
    return group_.backend().connect({.outside = services_.outside,
                                     .name = std::string(kube::NameOf(key_)),
                                     .ns = ns,
                                     .spec = spec,
                                     .credentials = *credentials,
                                     .read_secret = read_secret});
  });
  RETURN_IF_ERROR(Prefix(context, session.status()));
  secrets_digest_ = absl::HashOf(digest, *credentials);
  const std::string_view credential = absl::StripAsciiWhitespace(*credentials);
  return Connection{
      .session = *session,
      .observer =
          std::make_shared<observe::Observer>(*session, services_.clock, &services_.polls, lane_),
      .poll_interval =
          services_.PollInterval(JsonView(spec)["pollInterval"].text(), services_.options.poll),
      .credential = absl::HashOf(credential.empty() ? std::string_view(lane_) : credential),
      .has_written = std::make_shared<std::atomic<bool>>()};
}

void Config::WakeUsers(bool to_prime) {
  const absl::MutexLock lock(users_mu_);
  if (to_prime) unprimed_ = users_;
  for (TrackedObject* user : users_) {
    if (to_prime) user->primed = false;
    user->Schedule(services_.clock.Now(), Priority::kRoutine);
  }
}

void Config::AddUser(TrackedObject& entry) {
  const absl::MutexLock lock(users_mu_);
  users_.insert(&entry);
  unprimed_.insert(&entry);
  entry.primed = false;
  Review(kUserCountDelay);
}

void Config::RemoveUser(TrackedObject& entry) {
  const absl::MutexLock lock(users_mu_);
  users_.erase(&entry);
  unprimed_.erase(&entry);
  Review(users_.empty() ? absl::ZeroDuration() : kUserCountDelay);
}

std::vector<std::shared_ptr<TrackedObject>> Config::TakeUnprimed() {
  std::vector<std::shared_ptr<TrackedObject>> entries;
  {
    const absl::MutexLock lock(users_mu_);
    for (TrackedObject* entry : std::exchange(unprimed_, {}))
      entries.push_back(entry->shared_from_this());
  }
  std::ranges::sort(entries, {}, &TrackedObject::arrival);
  return entries;
}

void Config::Wake() {
  stale_ = true;
  Review(absl::ZeroDuration());
}

void Config::Review(absl::Duration within) {
  services_.housekeeping.Schedule(shared_from_this(), lane_, services_.clock.Now() + within);
}

}  // namespace frugal::controller
