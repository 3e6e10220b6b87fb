// One API group: its configs, their usages, and a controller for each kind.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "provider/controller/config.h"
#include "provider/controller/controller.h"
#include "provider/controller/services.h"
#include "provider/controller/usages.h"
#include "provider/controller/watched.h"
#include "provider/kube/cache.h"
#include "provider/lifecycle/brake.h"
#include "provider/sdk/backend.h"

namespace frugal::controller {

// Of the target topics: a CRD has defined a kind.
inline constexpr std::string_view kNewKindTopic = "new kind";

// Thread-safe.
class Group {
 public:
  // Starts watching at once. `others` reconcile the group's kinds that are not the back end's.
  // They may use the configs of the `earlier` groups.
  Group(Services& services, sdk::Backend backend, std::vector<std::unique_ptr<Reconciler>> others,
        std::vector<Group*> earlier);
  // Ends its watches. Every group must have, before any is destroyed.
  void Stop();

  // The earlier group that this word begins, or else this one.
  Group& Beside(std::string_view word);

  Services& services() const { return services_; }
  const sdk::Backend& backend() const { return backend_; }
  Usages& usages() { return *usages_; }
  lifecycle::Brake& brake() { return brake_; }

  // By the name of its schema. Null if the group has no such kind.
  Controller* controller(std::string_view kind) const;
  // Those of the kinds that users' CRDs define in place of this one.
  std::vector<Controller*> DefinedLike(std::string_view kind) const ABSL_LOCKS_EXCLUDED(kinds_mu_);
  // Every kind has been listed, or is not installed.
  bool Synced() const;
  // Unavailable while a watch is failing, since what it last showed may be out of date.
  absl::Status CheckFollowing() const;
  void OnKindSynced() ABSL_LOCKS_EXCLUDED(mu_);

  // The config that a managed resource names, whether or not that exists.
  // With no object, the stand-in for those that need none.
  std::shared_ptr<Config> ConfigOf(JsonView object) ABSL_LOCKS_EXCLUDED(mu_);
  // Frees a config that does not exist, unless something besides its own task still refers to it.
  bool Retire(const Config& config) ABSL_LOCKS_EXCLUDED(mu_);
  // NotFound, with the remedy, or StillLoading.
  absl::StatusOr<json::object> GetConfig(const kube::Resource& resource,
                                         const kube::Key& key) const;
  void StoreConfig(const kube::Resource& resource, json::object object);

 private:
  struct ConfigKind {
    kube::Resource resource;
    Watched cache;
    absl::flat_hash_map<kube::Key, std::shared_ptr<Config>> configs;
  };

  std::shared_ptr<Config> ConfigAt(ConfigKind& kind, const kube::Key& key) ABSL_LOCKS_EXCLUDED(mu_);
  std::vector<Controller*> Controllers() const ABSL_LOCKS_EXCLUDED(kinds_mu_);
  void WatchDefinitions();
  void Define(const kube::Key& name, JsonView crd) ABSL_LOCKS_EXCLUDED(kinds_mu_);
  void ForEachConfig(const std::function<void(Config&)>& visit) ABSL_LOCKS_EXCLUDED(mu_);

  Services& services_;
  const sdk::Backend backend_;
  const std::vector<Group*> earlier_;
  lifecycle::Brake brake_;
  absl::Mutex mu_;  // Guards both kinds' `configs`.
  ConfigKind namespaced_;
  ConfigKind cluster_;
  const std::shared_ptr<Usages> usages_;
  mutable absl::Mutex kinds_mu_;
  // By the name of its schema. None is ever removed.
  std::map<std::string, std::unique_ptr<Controller>, std::less<>> controllers_
      ABSL_GUARDED_BY(kinds_mu_);
  std::vector<Controller*> defined_ ABSL_GUARDED_BY(kinds_mu_);
  Watched definitions_;
};

}  // namespace frugal::controller
