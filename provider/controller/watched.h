// A cache that its own callbacks, and the work that they schedule, can use from the first moment.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string_view>

#include "provider/kube/cache.h"

namespace frugal::controller {

// Thread-safe. Reads as an empty, loading cache until Start has returned.
class Watched {
 public:
  // `options.on_state` is called once more after the cache has become readable through this.
  void Start(kube::CacheFactory& factory, kube::CacheOptions options) {
    const auto on_state = options.on_state;
    owner_ = factory.Watch(std::move(options));
    cache_ = owner_.get();
    if (loaded() && on_state != nullptr) on_state(owner_->state());
  }
  // No worker may be running.
  void Stop() {
    cache_ = nullptr;
    owner_ = nullptr;
  }

  bool loaded() const {
    const kube::Cache* const cache = cache_;
    return cache != nullptr && cache->state() != kube::CacheState::kLoading;
  }
  // Loaded, and its CRD is installed.
  bool synced() const {
    const kube::Cache* const cache = cache_;
    return cache != nullptr && cache->state() == kube::CacheState::kSynced;
  }
  absl::Status error() const {
    const kube::Cache* const cache = cache_;
    return cache != nullptr ? cache->error() : absl::OkStatus();
  }

  std::optional<json::object> Get(std::string_view key) const {
    const kube::Cache* const cache = cache_;
    return cache != nullptr ? cache->Get(key) : std::nullopt;
  }
  void Store(json::object object) {
    if (kube::Cache* const cache = cache_) cache->Store(std::move(object));
  }

 private:
  std::unique_ptr<kube::Cache> owner_;
  std::atomic<kube::Cache*> cache_ = nullptr;
};

}  // namespace frugal::controller
