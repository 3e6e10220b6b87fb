// Reconciles managed resources, by doing the I/O that a lifecycle::Pass asks for.
#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "provider/controller/reconciler.h"
#include "provider/sdk/backend.h"

namespace frugal::controller {

// `kind` must outlive the result.
std::unique_ptr<Reconciler> DriveLifecycle(const sdk::Kind& kind);

// For a kind that a CRD defines, and may define anew.
class DefinedReconciler : public Reconciler {
 public:
  explicit DefinedReconciler(std::shared_ptr<const sdk::DefinedKind> kind)
      : first_(kind), current_(std::move(kind)) {}

  void Redefine(std::shared_ptr<const sdk::DefinedKind> kind) { current_ = std::move(kind); }
  // It stays the same, since the brake knows a kind by it.
  const schema::Schema& schema() const override { return first_->kind().schema; }
  lifecycle::Outcome Reconcile(Visit& visit) override {
    const std::shared_ptr<const sdk::DefinedKind> defined = current_;
    return DriveLifecycle(defined->kind())->Reconcile(visit);
  }

 private:
  const std::shared_ptr<const sdk::DefinedKind> first_;
  std::atomic<std::shared_ptr<const sdk::DefinedKind>> current_;
};

}  // namespace frugal::controller
