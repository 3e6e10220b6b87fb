#include "provider/sdk/backend.h"

#include <algorithm>

namespace frugal::sdk {

const Kind* Backend::FindKind(std::string_view name) const {
  const auto found = std::ranges::find_if(
      kinds, [&](const Kind& kind) { return kind.schema.resource.kind == name; });
  return found == kinds.end() ? nullptr : &*found;
}

bool Backend::Sweeps(std::string_view kind) const {
  return (inventory != nullptr && inventory->resource.kind == kind) ||
         (policy && policy->schema.resource.kind == kind);
}

std::vector<std::string> Backend::KindNames() const {
  std::vector<std::string> names = other_kinds;
  for (const Kind& kind : kinds) names.push_back(kind.schema.resource.kind);
  if (inventory != nullptr) names.push_back(inventory->resource.kind);
  if (policy) names.push_back(policy->schema.resource.kind);
  std::ranges::sort(names);
  return names;
}

}  // namespace frugal::sdk
