// What a worker does with an entry that is due.
#pragma once

#include "provider/controller/tracked_object.h"

namespace frugal::controller {

// Runs one pass, and schedules the next if one is needed. Blocks.
void Reconcile(TrackedObject& entry);

}  // namespace frugal::controller
