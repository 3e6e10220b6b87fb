// Who can reach which of an organisation's repositories, and by which way.
#pragma once

#include "provider/sdk/backend.h"

namespace frugal::github {

sdk::AccessReport AccessReport();

}  // namespace frugal::github
