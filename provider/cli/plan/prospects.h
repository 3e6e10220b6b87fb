// Asks the back ends about the writes that a plan holds.
#pragma once

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "provider/cli/plan/resource.h"

namespace frugal::cli {

struct Prospect {
  std::string refusal;     // Why the write will surely fail.
  std::string suggestion;  // For an error that the lifecycle has found already.
  std::vector<std::string> notes;
};
using Prospects = absl::flat_hash_map<const Resource*, Prospect>;

// The resources have been rehearsed on `stage`.
Prospects Foresee(const std::vector<Resource*>& resources, const Stage& stage);

}  // namespace frugal::cli
