// The customer managed policies of an account. An item's name is the policy's ARN.
#pragma once

#include "provider/backends/aws/sources/account_source.h"

namespace frugal::iam {

// From GetAccountAuthorizationDetails: `policy`, the default version, and `attachmentCount`.
const AccountSource& PolicyDocuments();
// From GetPolicy alone, since no listing has tags: the ID, `name`, `path`, `description` and
// `tagsAll`. A poll reads about ten policies, in turn.
const AccountSource& PolicySummaries();

}  // namespace frugal::iam
