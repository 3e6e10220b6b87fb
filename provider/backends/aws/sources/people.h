// The users and groups of an account, by name.
#pragma once

#include "provider/backends/aws/sources/account_source.h"

namespace frugal::iam {

// From GetAccountAuthorizationDetails: `arn`, `path`, `permissionsBoundary`, `tagsAll`, `groups`,
// `managedPolicyArns` and `inlinePolicyNames`.
const AccountSource& UserDetails();
// From GetUser alone: the same, with its lists empty.
const AccountSource& UserGuards();

// From GetAccountAuthorizationDetails: `arn`, `path`, `createDate`, `managedPolicyArns` and
// `inlinePolicyNames`.
const AccountSource& GroupDetails();

}  // namespace frugal::iam
