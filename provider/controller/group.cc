#include "provider/controller/group.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "provider/base/log.h"
#include "provider/controller/driver.h"

namespace frugal::controller {
namespace {

kube::Resource Sibling(const sdk::Backend& backend, const char* kind, const char* plural) {
  const kube::Resource& any = backend.kinds.front().schema.resource;
  return {.group = any.group, .version = any.version, .kind = kind, .plural = plural};
}

}  // namespace

Group::Group(Services& services, sdk::Backend backend,
             std::vector<std::unique_ptr<Reconciler>> others, std::vector<Group*> earlier)
    : services_(services),
      backend_(std::move(backend)),
      earlier_(std::move(earlier)),
      namespaced_{.resource = Sibling(backend_, "ProviderConfig", "providerconfigs")},
      cluster_{.resource = Sibling(backend_, "ClusterProviderConfig", "clusterproviderconfigs")},
      usages_(std::make_shared<Usages>(
          services, Sibling(backend_, "ProviderConfigUsage", "providerconfigusages"))) {
  for (const sdk::Kind& kind : backend_.kinds) others.push_back(DriveLifecycle(kind));
  for (std::unique_ptr<Reconciler>& reconciler : others) {
    const std::string& kind = reconciler->schema().name;
    const absl::MutexLock lock(kinds_mu_);
    controllers_[kind] = std::make_unique<Controller>(*this, std::move(reconciler));
  }
  for (ConfigKind* kind : {&namespaced_, &cluster_}) {
    kind->cache.Start(services.caches,
                      {.resource = kind->resource,
                       .on_change =
                           [this, kind](const kube::Key& key, const json::object* object) {
                             const std::shared_ptr<Config> config = ConfigAt(*kind, key);
                             if (object != nullptr)
                               brake_.Recall(
                                   config->lane(),
                                   JsonView(*object)["status"]["recentDeletions"].array());
                             config->Wake();
                           },
                       .on_state = [this](kube::CacheState) { ForEachConfig(&Config::Wake); }});
  }
  for (Controller* each : Controllers()) each->Start();
  if (backend_.definitions.define != nullptr) WatchDefinitions();
}

void Group::WatchDefinitions() {
  definitions_.Start(services_.caches, {.resource = kube::CrdResource(),
                                        .label_selector = std::string(sdk::kDefinedKindLabel),
                                        .metadata_only = true,
                                        .on_change =
                                            [this](const kube::Key& name, const json::object* crd) {
                                              if (crd != nullptr) Define(name, *crd);
                                            },
                                        .on_state = [this](kube::CacheState) { OnKindSynced(); }});
}

// A kind whose CRD goes keeps its controller, which finds it absent until it comes back.
void Group::Define(const kube::Key& name, JsonView crd) {
  absl::StatusOr<std::shared_ptr<const sdk::DefinedKind>> defined =
      backend_.definitions.define(crd);
  if (!defined.ok())
    return LogError("Cannot start a typed kind",
                    {{"crd", name}, {"error", defined.status().message()}});
  const std::string kind = (*defined)->kind().schema.name;
  if (Controller* const running = controller(kind)) {
    static_cast<DefinedReconciler&>(running->reconciler()).Redefine(*std::move(defined));
    return running->WakeAll();
  }
  Controller* const like = controller(backend_.definitions.like);
  auto made = std::make_unique<Controller>(
      *this, std::make_unique<DefinedReconciler>(*std::move(defined)), like);
  Controller& started = *made;
  {
    const absl::MutexLock lock(kinds_mu_);
    defined_.push_back(made.get());
    controllers_[kind] = std::move(made);
  }
  started.Start();
  services_.target_topics.Notify(kNewKindTopic);
}

std::vector<Controller*> Group::Controllers() const {
  const absl::MutexLock lock(kinds_mu_);
  std::vector<Controller*> all;
  all.reserve(controllers_.size());
  for (const auto& [kind, each] : controllers_) all.push_back(each.get());
  return all;
}

std::vector<Controller*> Group::DefinedLike(std::string_view kind) const {
  const absl::MutexLock lock(kinds_mu_);
  return kind == backend_.definitions.like ? defined_ : std::vector<Controller*>();
}

Group& Group::Beside(std::string_view word) {
  for (Group* each : earlier_) {
    const std::string_view name = each->backend().group();
    if (name.substr(0, name.find('.')) == word) return *each;
  }
  return *this;
}

void Group::Stop() {
  definitions_.Stop();
  namespaced_.cache.Stop();
  cluster_.cache.Stop();
  for (Controller* each : Controllers()) each->Stop();
  ForEachConfig([this](Config& config) { services_.secret_topics.Forget(config); });
}

Controller* Group::controller(std::string_view kind) const {
  const absl::MutexLock lock(kinds_mu_);
  const auto found = controllers_.find(kind);
  return found == controllers_.end() ? nullptr : found->second.get();
}

bool Group::Synced() const {
  // A provider that may not read CRDs runs the kinds that it was built with.
  const bool defined = backend_.definitions.define == nullptr || definitions_.loaded() ||
                       absl::IsPermissionDenied(definitions_.error());
  return defined && namespaced_.cache.loaded() && cluster_.cache.loaded() &&
         std::ranges::all_of(Controllers(), [](const Controller* each) {
           // Nor does a defined kind whose RBAC is missing hold up the others.
           return each->loaded() || (each->reconciler().schema().name != each->resource().kind &&
                                     absl::IsPermissionDenied(each->watch_error()));
         });
}

absl::Status Group::CheckFollowing() const {
  absl::Status error = namespaced_.cache.error();
  error.Update(cluster_.cache.error());
  for (const Controller* each : Controllers()) {
    if (each->loaded()) error.Update(each->watch_error());
  }
  if (error.ok()) return error;
  return absl::UnavailableError(absl::StrCat("a watch is failing: ", error.message()));
}

void Group::OnKindSynced() {
  if (Synced()) ForEachConfig([](Config& config) { config.Review(absl::ZeroDuration()); });
}

void Group::ForEachConfig(const std::function<void(Config&)>& visit) {
  const absl::MutexLock lock(mu_);
  for (const ConfigKind* kind : {&namespaced_, &cluster_}) {
    for (const auto& [key, config] : kind->configs) visit(*config);
  }
}

std::shared_ptr<Config> Group::ConfigAt(ConfigKind& kind, const kube::Key& key) {
  const absl::MutexLock lock(mu_);
  std::shared_ptr<Config>& config = kind.configs[key];
  if (config == nullptr) config = std::make_shared<Config>(*this, kind.resource, key);
  return config;
}

bool Group::Retire(const Config& config) {
  auto& configs = (&config.resource() == &cluster_.resource ? cluster_ : namespaced_).configs;
  const absl::MutexLock lock(mu_);
  const bool unused = configs.at(config.key()).use_count() == 2 &&
                      absl::IsNotFound(GetConfig(config.resource(), config.key()).status());
  if (unused) configs.erase(config.key());
  return unused;
}

std::shared_ptr<Config> Group::ConfigOf(JsonView object) {
  if (!object) return ConfigAt(cluster_, "");
  const JsonView ref = object["spec"]["providerConfigRef"];
  const std::string_view name = ref ? ref["name"].text() : "default";
  if (ref["kind"].text() == namespaced_.resource.kind) {
    return ConfigAt(namespaced_, kube::MakeKey(object["metadata"]["namespace"].text(), name));
  }
  return ConfigAt(cluster_, std::string(name));
}

absl::StatusOr<json::object> Group::GetConfig(const kube::Resource& resource,
                                              const kube::Key& key) const {
  const Watched& cache = (&resource == &cluster_.resource ? cluster_ : namespaced_).cache;
  if (!cache.loaded()) return StillLoading();
  if (std::optional<json::object> object = cache.Get(key)) return *std::move(object);
  return absl::NotFoundError(
      absl::StrFormat("%s %s (%s) does not exist; create it, or change spec.providerConfigRef",
                      resource.kind, key, resource.ApiVersion()));
}

void Group::StoreConfig(const kube::Resource& resource, json::object object) {
  (&resource == &cluster_.resource ? cluster_ : namespaced_).cache.Store(std::move(object));
}

}  // namespace frugal::controller
