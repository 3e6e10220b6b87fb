// The roles of an account, which Role, RolePolicy and RolePolicyAttachment all read.
//
// No call renames a role, so every kind looks one up by name and they share one read. The name is
// not folded: a listing finds it as IAM spells it, and a point read in any case.
#pragma once

#include "provider/backends/aws/sources/account_source.h"

namespace frugal::iam {

// From ListRoles: `path`, `createDate`, `description` and `maxSessionDuration`.
const AccountSource& RoleSummaries();
// From GetAccountAuthorizationDetails: `arn`, `assumeRolePolicy`, `permissionsBoundary`, `tagsAll`,
// `inlinePolicy` and `managedPolicyArns`. What is empty is left out.
const AccountSource& RoleDetails();
// From GetRole alone: `permissionsBoundary` and `tagsAll`.
const AccountSource& RoleGuards();

// The fields of a Role's `atProvider` that IAM holds, from one role's two records.
json::object JoinRole(const observe::Record& summary, const observe::Record& details);

// A role's or user's permissions boundary. Listings have been known to leave it out, so this checks
// a missing one with `guards`.
absl::StatusOr<std::string> BoundaryOf(observe::Reader& reader, const AccountSource& guards,
                                       const observe::Record& details);

}  // namespace frugal::iam
