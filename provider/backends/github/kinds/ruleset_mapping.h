// Converts between the two ruleset kinds' parameters and a ruleset as REST spells it. Pure.
#pragma once

#include "provider/base/json.h"
#include "provider/schema/schema.h"

namespace frugal::github {

// What `ruleset` leaves out stays out, and so is unknown.
json::object RulesetFromWire(const schema::Fields& parameters, JsonView ruleset);

// The body that gives `current` the top-level fields of `values`. GitHub replaces the rules and the
// conditions as a whole, so those that `values` does not mention are sent as they are.
json::object RulesetToWire(const schema::Fields& parameters, const json::object& values,
                           JsonView current);

}  // namespace frugal::github
