// Converts between a kind's fields and an external API's JSON, as the `wire` options say. Pure.
#pragma once

#include "provider/base/json.h"
#include "provider/schema/schema.h"

namespace frugal::schema {

// Picks the observable fields out of the API's object, in canonical form: aliases replaced, sets
// sorted, a null string empty. What the API left out stays out, and so is unknown.
json::object FromWire(const Fields& fields, JsonView wire);
// Likewise for everything that `status.atProvider` holds.
json::object FromWire(const Schema& schema, JsonView wire);

// The request body for the fields that `values` has.
json::object ToWire(const Fields& fields, const json::object& values);

}  // namespace frugal::schema
