// Reconciles managed resources, by doing the I/O that a lifecycle::Pass asks for.
#pragma once

#include <memory>

#include "provider/controller/reconciler.h"
#include "provider/sdk/kind.h"

namespace frugal::controller {

// `kind` must outlive the result.
std::unique_ptr<Reconciler> DriveLifecycle(const sdk::Kind& kind);

}  // namespace frugal::controller
