// What Inventories and policies would find once the manifests are applied.
#pragma once

#include <string>
#include <vector>

#include "provider/cli/plan/forecast.h"

namespace frugal::cli {

// These add their findings and errors to `forecast`, which has the plan's changes.
void PreviewSweepers(const Estate& current, Configs& configs, Forecast& forecast);
// With no `kinds`: those that give access, and those of the manifests' that have no parent.
void ListUndeclared(const Estate& current, const Configs& configs,
                    const std::vector<std::string>& kinds, Forecast& forecast);

}  // namespace frugal::cli
