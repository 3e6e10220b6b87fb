// Who has direct access to a repository. Items are users, named by login.
#pragma once

#include "provider/observe/source.h"

namespace frugal::github {

// Scope: a repository. Fields are `username` and `permission`, which is the role that the user was
// given directly, whatever teams or the organisation add.
const observe::Source& Collaborators();
// Scope: a repository. Fields are those, `invitationId` and, if so, `expired`.
const observe::Source& RepositoryInvitations();

}  // namespace frugal::github
