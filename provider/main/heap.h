// Keeps resident memory close to what is in use.
#pragma once

#include <stop_token>

#include "provider/base/clock.h"

namespace frugal {

// Call before any thread starts.
void KeepHeapLean();

// Gives the system back what a burst of work has freed. Blocks until `stop`.
void TrimHeapUntil(Clock& clock, const std::stop_token& stop);

}  // namespace frugal
