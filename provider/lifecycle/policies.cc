#include "provider/lifecycle/policies.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"

namespace frugal::lifecycle {

absl::StatusOr<Policies> Policies::Parse(JsonView list, bool feature_enabled) {
  absl::flat_hash_set<std::string_view> names;
  for (const json::value& name : list.array()) names.insert(JsonView(name).text());
  if (!list || (names.size() == 1 && names.contains("*"))) {
    return Policies{true, true, true, true, true};
  }
  if (names.empty()) return Policies{};
  const std::string text = json::serialize(list.array());
  if (!feature_enabled) {
    return absl::FailedPreconditionError(
        absl::StrCat("spec.managementPolicies is ", text,
                     ", but the provider runs with --enable-management-policies=false; remove "
                     "the field or the flag"));
  }
  const Policies policies{.observe = names.erase("Observe") > 0,
                          .create = names.erase("Create") > 0,
                          .update = names.erase("Update") > 0,
                          .remove = names.erase("Delete") > 0,
                          .late_initialize = names.erase("LateInitialize") > 0};
  const bool deletes_without_create =
      policies.remove && !policies.create && (policies.update || policies.late_initialize);
  if (!names.empty() || !policies.observe || deletes_without_create) {
    return absl::InvalidArgumentError(
        absl::StrCat("spec.managementPolicies ", text,
                     " is not a supported set; use [\"*\"] alone, or include Observe, and add "
                     "Create if Delete stands beside Update or LateInitialize"));
  }
  return policies;
}

}  // namespace frugal::lifecycle
