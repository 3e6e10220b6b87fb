#include "provider/controller/kind_metrics.h"

#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace frugal::controller {
namespace {

std::vector<double> PowersOfTen() { return {1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1, 10}; }
std::vector<double> UpToAnHour() { return {1, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600}; }

const Gauges kExists("crossplane_managed_resource_exists", "Managed resources.");
const Gauges kReady("crossplane_managed_resource_ready", "Managed resources that are Ready.");
const Gauges kSynced("crossplane_managed_resource_synced", "Managed resources that are Synced.");
const Gauges kDrifted("frugal_managed_resource_drifted",
                      "Managed resources that differ from their spec.");
const Gauges kHeld("frugal_deletions_held",
                   "Objects whose deletion or removals await an approval.");
constexpr std::array kTallies = {std::pair(&kExists, &KindMetrics::Tally::exists),
                                 std::pair(&kReady, &KindMetrics::Tally::ready),
                                 std::pair(&kSynced, &KindMetrics::Tally::synced),
                                 std::pair(&kDrifted, &KindMetrics::Tally::drifted),
                                 std::pair(&kHeld, &KindMetrics::Tally::held)};
const Histograms kFirstReconcile("crossplane_managed_resource_first_time_to_reconcile_seconds",
                                 "From creation to the first pass.", PowersOfTen());
const Histograms kFirstReady("crossplane_managed_resource_first_time_to_readiness_seconds",
                             "From creation to Ready.", UpToAnHour());
const Histograms kDeletion("crossplane_managed_resource_deletion_seconds",
                           "From a request to delete to the finalizer's removal.", UpToAnHour());
const Histograms kDrift("crossplane_managed_resource_drift_seconds",
                        "From the last poll that found no drift to its repair, at most.",
                        PowersOfTen());
const Counters kReconciles("controller_runtime_reconcile_total", "Passes, by result.");
const Counters kErrors("controller_runtime_reconcile_errors_total",
                       "Passes that could not write to Kubernetes.");
const Histograms kReconcileTime("controller_runtime_reconcile_time_seconds", "Length of a pass.",
                                {0.001, 0.01, 0.1, 1, 10, 60});
const Gauges kDepth("workqueue_depth", "Passes that are due or running, of all kinds.");
const Counters kLoopsStopped("frugal_loops_stopped_total",
                             "Times that writing stopped because a write changed nothing.");

}  // namespace

KindMetrics::KindMetrics(const kube::Resource& resource)
    : gvk_{{"gvk", absl::StrCat(resource.ApiVersion(), ", Kind=", resource.kind)}},
      controller_{{"controller", absl::AsciiStrToLower(absl::StrCat("managed/", resource.kind, ".",
                                                                    resource.group))}} {
  // A series that starts at zero shows its first increase.
  for (const auto& [gauges, state] : kTallies) gauges->Set(gvk_, 0);
  kLoopsStopped.Add(gvk_, 0);
  kErrors.Add(controller_, 0);
}

void KindMetrics::Recount(const Tally& before, const Tally& after) const {
  for (const auto& [gauges, state] : kTallies) {
    if (before.*state != after.*state) gauges->Add(gvk_, after.*state ? 1 : -1);
  }
}

void KindMetrics::Reconciled(std::string_view result, absl::Duration took, int backlog) const {
  MetricLabels labels = controller_;
  labels.emplace("result", result);
  kReconciles.Add(labels);
  if (result == "error") kErrors.Add(controller_);
  kReconcileTime.Observe(controller_, absl::ToDoubleSeconds(took));
  kDepth.Set({{"name", "managed"}}, backlog);
}

void KindMetrics::FirstReconciled(absl::Duration since_creation) const {
  kFirstReconcile.Observe(gvk_, absl::ToDoubleSeconds(since_creation));
}

void KindMetrics::FirstReady(absl::Duration since_creation) const {
  kFirstReady.Observe(gvk_, absl::ToDoubleSeconds(since_creation));
}

void KindMetrics::Deleted(absl::Duration since_request) const {
  kDeletion.Observe(gvk_, absl::ToDoubleSeconds(since_request));
}

void KindMetrics::DriftRepaired(absl::Duration since_in_sync) const {
  kDrift.Observe(gvk_, absl::ToDoubleSeconds(since_in_sync));
}

void KindMetrics::LoopStopped() const { kLoopsStopped.Add(gvk_); }

}  // namespace frugal::controller
