// Reconciles Mirrors. A Mirror has no external resource, so the lifecycle has nothing to say to it.
#pragma once

#include <memory>
#include <vector>

#include "provider/base/clock.h"
#include "provider/controller/reconciler.h"
#include "provider/kube/cache.h"
#include "provider/kube/client.h"

namespace frugal::mirror {

// Where Mirrors keep their children. The references must outlive the reconciler.
struct MirrorCluster {
  kube::Client& client;
  kube::CacheFactory& caches;
  Clock& clock;
  std::vector<kube::Resource> child_kinds;
};

// Watches a kind of child only once a Mirror uses it.
std::unique_ptr<controller::Reconciler> MakeReconciler(const MirrorCluster& cluster);

}  // namespace frugal::mirror
