// A repository's issue labels.
#pragma once

#include "provider/observe/source.h"

namespace frugal::github {

// Scope: a repository. Items are named, and have `name`, `color` and `description`.
const observe::Source& Labels();

}  // namespace frugal::github
