// A repository's webhooks.
#pragma once

#include "provider/observe/source.h"

namespace frugal::github {

// Scope: a repository, or empty for the organisation. Items are named by the receiver's URL, which
// may be secret. Fields are RepositoryWebhook's, `signed`, `createdAt` and `updatedAt`.
const observe::Source& Hooks();

}  // namespace frugal::github
