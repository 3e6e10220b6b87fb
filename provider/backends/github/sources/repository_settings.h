// What the repository listing leaves out. Each is a collection of one nameless item, whose scope is
// the repository and whose fields are Repository's.
#pragma once

#include "provider/observe/source.h"

namespace frugal::github {

const observe::Source& MergeSettings();
// Apart from the merge settings, since it takes admin rights and a refusal would hide them all.
const observe::Source& VulnerabilityAlerts();
const observe::Source& PagesSite();

}  // namespace frugal::github
