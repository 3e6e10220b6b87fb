// A repository's open pull requests, branches and tags, as Mirrors read them.
#pragma once

#include <vector>

#include "provider/backends/github/kinds/declaration.h"
#include "provider/sdk/backend.h"

namespace frugal::github {

std::vector<sdk::Feed> Feeds();
// Adds what the event may have changed in them.
void TouchFeeds(Event& event);

}  // namespace frugal::github
