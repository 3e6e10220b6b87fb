// Who may assume each role, and which policies roles and users have.
#pragma once

#include "provider/sdk/backend.h"

namespace frugal::iam {

sdk::AccessReport AccessReport();

}  // namespace frugal::iam
