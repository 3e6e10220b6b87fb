// The children that Mirrors would keep.
#pragma once

#include "provider/cli/plan/forecast.h"

namespace frugal::cli {

// With no cluster to ask, it cannot tell which of them exist already.
void PreviewMirrors(const Estate& current, Configs& configs, Forecast& forecast);

}  // namespace frugal::cli
