// The policies that a Role object itself puts on its role: its `inlinePolicy`, its
// `managedPolicyArns`, and the config's default attachments.
#pragma once

#include "provider/backends/aws/kinds/context.h"

namespace frugal::iam {

absl::Status CheckRolePolicies(const Context& context);

// Takes the defaults out of the observed `managedPolicyArns`, and notes any that are missing or
// that the config no longer has.
void ObserveDefaultPolicies(const Context& context, sdk::Observation& seen);

absl::Status AttachDefaultPolicies(const Context& context, const std::string& role);

// `role` is from RoleDetails.
absl::Status UpdateRolePolicies(const Context& context, const observe::Record& role,
                                const sdk::Changes& changes);

// Removes what this provider attached, so that the role can be deleted. If anything else would
// still block that, names it and removes nothing.
absl::Status ClearRole(const Context& context, const observe::Record& role);

}  // namespace frugal::iam
