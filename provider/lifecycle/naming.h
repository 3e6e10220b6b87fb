// How an object's fields name its resource. Pure.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/base/json.h"
#include "provider/schema/schema.h"

namespace frugal::lifecycle {

// The name that access rules are matched against: the identity fields and `name`, joined by colons.
// `otherwise` is used if `fields` has none of them.
std::string AccessName(const schema::Schema& schema, const json::object& fields,
                       std::string_view otherwise);

// The `name` fields that are set and are plain text.
json::object NameFieldsOf(const schema::Schema& schema, const json::object& parameters);

// The fields of `recorded`, an earlier IdentityOf or NameFieldsOf, that `parameters` set otherwise.
json::object EditedFields(const schema::Schema& schema, const json::object& recorded,
                          const json::object& parameters);

// Whether every naming field that `parameters` set is seen with that value. Empty if some cannot
// be compared, so that only a look by those parameters can tell.
std::optional<bool> NamesMatch(const schema::Schema& schema, const json::object& parameters,
                               const json::object& seen);

// Hashes of the ways in which a manifest names its resource, for when it cannot be looked up. Two
// manifests for one resource usually share one.
std::vector<size_t> IntentsOf(const schema::Schema& schema, JsonView object);

}  // namespace frugal::lifecycle
