#include "provider/controller/kept_bindings.h"

#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "provider/base/json_values.h"

namespace frugal::controller {
namespace {

const kube::Resource kConfigMaps{.version = "v1", .kind = "ConfigMap", .plural = "configmaps"};
constexpr std::string_view kLabel = "frugal.crossplane.io/kept-binding";

}  // namespace

KeptBindings::KeptBindings(Clock& clock, kube::Client& client, kube::CacheFactory& caches,
                           kube::TrailingWriter& writer, std::string ns)
    : clock_(clock),
      client_(client),
      writer_(writer),
      ns_(std::move(ns)),
      cache_(caches.Watch({.resource = kConfigMaps, .label_selector = std::string(kLabel)})) {}

kube::Key KeptBindings::KeyOf(const kube::Resource& kind, const kube::Key& key) const {
  const std::string digest = Digest(absl::StrCat(kind.Name(), "/", key), 20);
  return kube::MakeKey(ns_, absl::StrCat("frugal-kept-", absl::BytesToHexString(digest)));
}

absl::Status KeptBindings::Keep(const kube::Resource& kind, const kube::Key& key,
                                const lifecycle::Binding& binding) {
  json::object map = {{"apiVersion", "v1"}, {"kind", kConfigMaps.kind}};
  map["metadata"] = json::object{{"namespace", ns_}, {"name", kube::NameOf(KeyOf(kind, key))}};
  Child(Child(map, "metadata"), "labels")[kLabel] = kind.kind;
  map["data"] = json::object{{"id", binding.Locator()}, {"record", binding.Record()}};
  ASSIGN_OR_RETURN(json::object stored, client_.Apply(kConfigMaps, map));
  cache_->Store(std::move(stored));
  return absl::OkStatus();
}

absl::StatusOr<std::optional<lifecycle::Binding>> KeptBindings::Find(const kube::Resource& kind,
                                                                     const kube::Key& key) const {
  // Where they may not be listed, none can have been kept either.
  if (cache_->state() == kube::CacheState::kLoading && !absl::IsPermissionDenied(cache_->error())) {
    return ThrottledUntil(clock_.Now() + absl::Milliseconds(100), "kept bindings are being listed");
  }
  const std::optional<json::object> map = cache_->Get(KeyOf(kind, key));
  if (!map) return std::nullopt;
  const JsonView data = JsonView(*map)["data"];
  return lifecycle::Binding::Parse(data["id"].text(), data["record"].text());
}

void KeptBindings::Discard(const kube::Resource& kind, const kube::Key& key) {
  const std::optional<json::object> map = cache_->Get(KeyOf(kind, key));
  if (!map) return;
  writer_.Post([this, &kind, key, uid = JsonView(*map)["metadata"]["uid"].id()]() -> absl::Status {
    ASSIGN_OR_RETURN(const json::object object, client_.Get(kind, key));
    if (!lifecycle::Binding::Of(object).bound())
      return absl::UnavailableError("it is not bound yet");
    return client_.Delete(kConfigMaps, KeyOf(kind, key), uid);
  });
}

}  // namespace frugal::controller
