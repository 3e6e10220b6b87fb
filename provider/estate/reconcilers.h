// The reconcilers of the kinds that work on whole listings.
#pragma once

#include <memory>
#include <vector>

#include "provider/controller/reconciler.h"
#include "provider/sdk/backend.h"

namespace frugal::estate {

std::unique_ptr<controller::Reconciler> MakeInventoryReconciler(const schema::Schema& schema);
std::unique_ptr<controller::Reconciler> MakePolicyReconciler(const schema::Schema& schema);

// For every Inventory and policy kind of these back ends.
inline std::vector<std::unique_ptr<controller::Reconciler>> MakeReconcilers(
    const std::vector<sdk::Backend>& backends) {
  std::vector<std::unique_ptr<controller::Reconciler>> reconcilers;
  for (const sdk::Backend& backend : backends) {
    if (backend.inventory != nullptr)
      reconcilers.push_back(MakeInventoryReconciler(*backend.inventory));
    if (backend.policy) reconcilers.push_back(MakePolicyReconciler(backend.policy->schema));
  }
  return reconcilers;
}

}  // namespace frugal::estate
