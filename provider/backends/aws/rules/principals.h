// Whom a pattern of `allowedTrustPrincipals` admits. Pure.
#pragma once

#include <string_view>

#include "provider/backends/aws/rules/pattern.h"

namespace frugal::iam {

// `type` is the key that the trust policy has it under, such as "Service". A pattern admits only
// the type of principal that it is written for, since a role can be named like anything.
bool Admits(const Pattern& pattern, std::string_view type, std::string_view principal,
            const Placeholders& placeholders);

}  // namespace frugal::iam
