// The metrics of one kind, under the names that Go providers use.
#pragma once

#include <string_view>

#include "absl/time/time.h"
#include "provider/base/metrics.h"
#include "provider/kube/client.h"

namespace frugal::controller {

// Thread-safe.
class KindMetrics {
 public:
  explicit KindMetrics(const kube::Resource& resource);

  // What the gauges count an object as.
  struct Tally {
    bool exists = false;
    bool ready = false;
    bool synced = false;
    bool drifted = false;
    bool held = false;
  };

  void Recount(const Tally& before, const Tally& after) const;
  void Reconciled(std::string_view result, absl::Duration took, int backlog) const;
  void FirstReconciled(absl::Duration since_creation) const;
  void FirstReady(absl::Duration since_creation) const;
  void Deleted(absl::Duration since_request) const;
  void DriftRepaired(absl::Duration since_in_sync) const;
  void LoopStopped() const;

 private:
  MetricLabels gvk_;
  MetricLabels controller_;
};

}  // namespace frugal::controller
