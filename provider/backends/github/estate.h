// What Inventory and RepositoryPolicy need to know of GitHub's kinds.
#pragma once

#include <vector>

#include "provider/sdk/backend.h"

namespace frugal::github {

std::vector<sdk::Mention> Mentions();
sdk::PolicyKind RepositoryPolicyKind();

}  // namespace frugal::github
