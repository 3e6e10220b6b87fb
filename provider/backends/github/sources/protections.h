// Branch protection rules. Their actors are read apart, and only where they count: nested in the
// rules' listing they would multiply its price.
#pragma once

#include "provider/observe/source.h"

namespace frugal::github {

// Scope: a repository. Items have their numeric ID, are named by pattern, and have the rule's
// GraphQL fields, of which `id` is the node ID.
const observe::Source& ProtectionRules();

// Scope: a rule, by numeric ID. One nameless item with two lists of {id, name}, where the ID is a
// node ID, and the name is "/login", "org/slug" or that ID again. A list that cannot be read is
// left out. This has `forcePushBypassers` and `pullRequestBypassers`.
const observe::Source& ProtectionBypassers();
// Likewise, with `pushAllowances` and `dismissalRestrictions`.
const observe::Source& ProtectionRestrictions();

}  // namespace frugal::github
