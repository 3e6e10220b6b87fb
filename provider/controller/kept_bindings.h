// The bindings of objects whose resources someone chose to keep, so that applying the same
// manifests again finds the same resources.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "provider/kube/cache.h"
#include "provider/kube/client.h"
#include "provider/kube/trailing_writer.h"
#include "provider/lifecycle/binding.h"

namespace frugal::controller {

// Each is a ConfigMap in the provider's own namespace, where no tenant can write. Thread-safe.
class KeptBindings {
 public:
  KeptBindings(Clock& clock, kube::Client& client, kube::CacheFactory& caches,
               kube::TrailingWriter& writer, std::string ns);

  absl::Status Keep(const kube::Resource& kind, const kube::Key& key,
                    const lifecycle::Binding& binding);
  // ThrottledUntil while they are being listed.
  absl::StatusOr<std::optional<lifecycle::Binding>> Find(const kube::Resource& kind,
                                                         const kube::Key& key) const;
  // Behind more urgent work, and only once the object has recorded a binding of its own.
  void Discard(const kube::Resource& kind, const kube::Key& key);

 private:
  kube::Key KeyOf(const kube::Resource& kind, const kube::Key& key) const;

  Clock& clock_;
  kube::Client& client_;
  kube::TrailingWriter& writer_;
  const std::string ns_;
  const std::unique_ptr<kube::Cache> cache_;
};

}  // namespace frugal::controller
