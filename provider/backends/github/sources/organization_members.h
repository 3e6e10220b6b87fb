// Who belongs to the organisation, who owns it, and who is invited to it. Each is one collection,
// whose scope is empty, and whose items are named by login.
#pragma once

#include "provider/observe/source.h"

namespace frugal::github {

// Items have the user's ID and `username`.
const observe::Source& OrganizationMembers();
// Items have the user's ID, and no fields.
const observe::Source& OrganizationOwners();
// Pending ones only. Items have no ID, and have `username`, `role`, `invitationId`, `inviter` and
// `teams`, a count.
const observe::Source& OrganizationInvitations();
// Those that expired or could not be sent. Items have the invitation's ID, and `failedAt`.
const observe::Source& FailedInvitations();

}  // namespace frugal::github
