#include "provider/controller/testing/world.h"

#include <algorithm>

#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "provider/base/file.h"
#include "provider/base/log.h"
#include "provider/controller/testing/toys.pb.h"
#include "provider/estate/reconcilers.h"
#include "provider/kube/draft.h"

namespace frugal::controller {
namespace {

kube::Key KeyIn(const kube::Resource& kind, const std::string& name) {
  return &kind == &ClusterConfigs() || absl::StrContains(name, '/') ? name
                                                                    : kube::MakeKey("ns", name);
}

}  // namespace

const kube::Resource& Boxes() { return sdk::SchemaOf<toys::v1::Box>().resource; }
const kube::Resource& Stickers() { return sdk::SchemaOf<toys::v1::Sticker>().resource; }
const kube::Resource& Inventories() { return sdk::SchemaOf<toys::v1::Inventory>().resource; }
const kube::Resource& ClusterConfigs() {
  static const auto& resource = *new kube::Resource{
      Boxes().group, Boxes().version, "ClusterProviderConfig", "clusterproviderconfigs"};
  return resource;
}

int NumberFrom(const char* variable, int otherwise) {
  int number = 0;
  return absl::SimpleAtoi(GetEnv(variable), &number) ? number : otherwise;
}

World::World(Options options, uint32_t seed) : options_(std::move(options)) {
  SeedJitter(seed);
  SilenceLogs();
  api.elsewhere = &other_api;
  options_.loading_threads = 1;
  cluster.before_write = [this](auto&) { return Gate([&] { return before(false, true); }); };
  cluster.after_write = [this](auto&) { return Gate([&] { return after_write(false); }); };
  other_api.before = api.before = [this](auto& request) {
    return Gate([&] { return before(true, request.is_write()); });
  };
  other_api.after_write =
      api.after_write = [this](auto&) { return Gate([&] { return after_write(true); }); };
  Apply(kube::SecretResource(), "credentials", R"({"data": {"token": "b25l"}})");
  Apply(ClusterConfigs(), "default", R"({"spec": {"credentials": {"source": "Secret",
    "secretRef": {"namespace": "ns", "name": "credentials", "key": "token"}}}})");
  Restart();
}

absl::Status World::Gate(const std::function<absl::Status()>& hook) const {
  if (as_user_) return absl::OkStatus();
  const absl::Status status = killed_ ? absl::OkStatus() : hook();
  return killed_ ? absl::CancelledError("killed") : status;
}

void World::Restart() {
  manager_ = nullptr;
  killed_ = false;
  passes.clear();
  const std::vector<sdk::Backend> backends = {api.MakeBackend()};
  manager_ = std::make_unique<Manager>(options_, outside_, cluster, cluster, backends,
                                       estate::MakeReconcilers(backends));
}

void World::RunFor(absl::Duration duration) {
  const absl::Time end = clock.Now() + duration;
  int steps_in_no_time = 0;
  while (true) {
    const absl::Time began = clock.Now();
    const Manager::Ran ran = killed_ ? Manager::Ran::kNothing : manager_->RunOne();
    if (ran == Manager::Ran::kPass) passes.push_back(began);
    if (ran != Manager::Ran::kNothing) {
      CHECK_LT(++steps_in_no_time, 100'000) << "the provider is spinning";
      continue;
    }
    if (clock.Now() >= end) return;
    const absl::Time next = killed_ ? end : std::min(end, manager_->NextStart());
    if (next > clock.Now()) steps_in_no_time = 0;
    clock.AdvanceTo(next);
  }
}

void World::AsUser(const std::function<void()>& action) {
  const size_t writes = cluster.writes.size();
  as_user_ = true;
  action();
  as_user_ = false;
  cluster.writes.resize(writes);
}

void World::Apply(const kube::Resource& kind, const std::string& name, std::string_view patch) {
  json::object object = ParseJsonObject(patch).value();
  object.insert({{"apiVersion", kind.ApiVersion()}, {"kind", kind.kind}});
  const kube::Key key = KeyIn(kind, name);
  Child(object, "metadata")["name"] = kube::NameOf(key);
  if (&kind != &ClusterConfigs()) Child(object, "metadata")["namespace"] = kube::NamespaceOf(key);
  AsUser([&] { CHECK_OK(cluster.Apply(kind, object).status()); });
}

void World::Delete(const kube::Resource& kind, const std::string& name) {
  AsUser([&] { CHECK_OK(cluster.Delete(kind, KeyIn(kind, name), "")); });
}

void World::Annotate(const kube::Resource& kind, const std::string& name, std::string_view key,
                     std::string_view value) {
  json::object patch;
  Child(Child(patch, "metadata"), "annotations")[key] = value;
  Apply(kind, name, json::serialize(patch));
}

void World::Lose(const kube::Resource& kind, const std::string& name) {
  Apply(kind, name, R"({"metadata": {"finalizers": null}})");
  if (Get(kind, name)) Delete(kind, name);
}

std::optional<json::object> World::Get(const kube::Resource& kind, const std::string& name) {
  absl::StatusOr<json::object> object = cluster.Get(kind, KeyIn(kind, name));
  return object.ok() ? std::optional(*std::move(object)) : std::nullopt;
}

std::string World::Read(const kube::Resource& kind, const std::string& name,
                        std::string_view pointer) {
  const json::object object = Get(kind, name).value_or(json::object());
  return JsonView(object).At(pointer).id();
}

std::string World::ExternalName(const std::string& box) {
  return Read(Boxes(), box, "/metadata/annotations/crossplane.io~1external-name");
}

std::string World::Condition(const kube::Resource& kind, const std::string& name,
                             std::string_view type) {
  const json::object object = Get(kind, name).value_or(json::object());
  const JsonView condition = kube::FindCondition(object, type);
  return absl::StrCat(condition["status"].text(), condition["message"] ? ": " : "",
                      condition["message"].text());
}

int World::KubernetesWrites() const {
  return static_cast<int>(std::ranges::count_if(
      cluster.writes, [](auto& write) { return write.kind != ClusterConfigs().kind; }));
}

int World::ExternalWrites() const {
  return static_cast<int>(std::ranges::count_if(api.requests, &ToyApi::Request::is_write));
}

void World::ClearLogs() {
  cluster.writes.clear();
  api.requests.clear();
  passes.clear();
}

}  // namespace frugal::controller
