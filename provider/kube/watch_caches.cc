#include "provider/kube/watch_caches.h"

#include <utility>

#include "provider/kube/reflector.h"

namespace frugal::kube {
namespace {

// Together these notice a dead connection as soon as client-go's pings do.
constexpr absl::Duration kPingEvery = absl::Seconds(25);
constexpr absl::Duration kPingTimeout = absl::Seconds(15);

// Stops the reflector, which a call in flight may keep alive a little longer.
class WatchedCache : public Cache {
 public:
  explicit WatchedCache(std::shared_ptr<Reflector> reflector) : reflector_(std::move(reflector)) {}
  ~WatchedCache() override { reflector_->Stop(); }

  CacheState state() const override { return reflector_->store().state(); }
  absl::Status error() const override { return reflector_->store().error(); }
  std::optional<json::object> Get(std::string_view key) const override {
    return reflector_->store().Get(key);
  }
  void Store(json::object object) override { reflector_->store().Store(std::move(object)); }

 private:
  const std::shared_ptr<Reflector> reflector_;
};

}  // namespace

std::unique_ptr<Cache> WatchCaches::Watch(CacheOptions options) {
  auto reflector = std::make_shared<Reflector>(std::move(options), server_, streamer_, clock_,
                                               [this] { return WatchCrds(); });
  // Under the lock, so that OnCrd cannot reach it on the streamer's thread before it has started.
  const absl::MutexLock lock(mu_);
  std::erase_if(reflectors_, [](const auto& old) { return old.expired(); });
  reflectors_.push_back(reflector);
  if (!stopped_) reflector->Start();
  return std::make_unique<WatchedCache>(std::move(reflector));
}

bool WatchCaches::WatchCrds() {
  if (crds_ == nullptr) {
    crds_ = Watch({.resource = CrdResource(),
                   .metadata_only = true,
                   .trim = [](json::object& crd) { crd.clear(); },
                   .on_change = [this](const Key& name, const json::object*) { OnCrd(name); }});
  }
  return crds_->state() == CacheState::kSynced && crds_->error().ok();
}

// A proxy can keep a connection's TCP alive long after what is behind it has gone. This request
// shares the watches' connection, and the transport opens another if it times out.
void WatchCaches::PingLater() {
  streamer_.RunAfter(kPingEvery, [self = self_] {
    const absl::MutexLock lock(self->mu);
    if (self->caches == nullptr) return;
    absl::StatusOr<http::Request> request = self->caches->server_.NewRequest("GET", "/version");
    if (!request.ok()) return self->caches->PingLater();
    request->timeout = kPingTimeout;
    const auto on_done = [self](const absl::StatusOr<http::Response>& reply) {
      const absl::MutexLock lock(self->mu);
      if (self->caches == nullptr) return;
      for (const std::shared_ptr<Reflector>& reflector : self->caches->Live()) {
        reflector->CheckWatch(absl::IsDeadlineExceeded(reply.status()));
      }
      self->caches->PingLater();
    };
    self->caches->streamer_.Stream(*std::move(request), {}, {.on_done = on_done});
  });
}

WatchCaches::WatchCaches(ApiServer& server, http::Streamer& streamer, Clock& clock)
    : server_(server), streamer_(streamer), clock_(clock) {
  self_->caches = this;
  PingLater();
}

WatchCaches::~WatchCaches() {
  const absl::MutexLock lock(self_->mu);
  self_->caches = nullptr;
}

void WatchCaches::StopAll() {
  stopped_ = true;
  for (const std::shared_ptr<Reflector>& reflector : Live()) reflector->Stop();
}

void WatchCaches::OnCrd(const Key& name) {
  for (const std::shared_ptr<Reflector>& reflector : Live()) {
    if (reflector->name() == name) reflector->CrdChanged();
  }
}

std::vector<std::shared_ptr<Reflector>> WatchCaches::Live() {
  std::vector<std::shared_ptr<Reflector>> live;
  const absl::MutexLock lock(mu_);
  for (const std::weak_ptr<Reflector>& weak : reflectors_) {
    if (std::shared_ptr<Reflector> reflector = weak.lock()) live.push_back(std::move(reflector));
  }
  return live;
}

}  // namespace frugal::kube
