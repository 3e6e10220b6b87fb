// The CacheFactory of production.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "provider/http/streamer.h"
#include "provider/kube/api_server.h"
#include "provider/kube/cache.h"

namespace frugal::kube {

class Reflector;

// All of its caches do their I/O, and call back, on the streamer's thread. Once a resource is
// found absent, it also watches CRDs, so that the cache loads as soon as its CRD appears.
// Thread-safe. Must outlive its caches.
class WatchCaches : public CacheFactory {
 public:
  WatchCaches(ApiServer& server, http::Streamer& streamer, Clock& clock);
  ~WatchCaches() override;

  std::unique_ptr<Cache> Watch(CacheOptions options) override;
  // Stops every watch, and waits for a callback in progress. The caches can still be read.
  void StopAll();

 private:
  // For tasks of the streamer, which may outlive this.
  struct Self {
    absl::Mutex mu;
    WatchCaches* caches = nullptr;
  };

  void PingLater();
  // Starts the watch of CRDs if need be, and returns whether it works.
  bool WatchCrds();
  void OnCrd(const Key& name);
  std::vector<std::shared_ptr<Reflector>> Live();

  ApiServer& server_;
  http::Streamer& streamer_;
  Clock& clock_;
  const std::shared_ptr<Self> self_ = std::make_shared<Self>();
  absl::Mutex mu_;
  std::vector<std::weak_ptr<Reflector>> reflectors_ ABSL_GUARDED_BY(mu_);
  std::atomic<bool> stopped_ = false;
  std::unique_ptr<Cache> crds_;  // Made and read on the streamer's thread.
};

}  // namespace frugal::kube
