// From an API's schema to a CRD's. Pure.
#pragma once

#include "provider/backends/collection/openapi/document.h"

namespace frugal::collection::openapi {

// A structural schema with the API's descriptions and validation. Whatever Kubernetes cannot say,
// or is too deep, too large or recursive, takes any value.
json::object ToCrdSchema(const Document& document, JsonView schema);

// Takes any value, with the schema's description.
json::object AnyValue(JsonView flat);

}  // namespace frugal::collection::openapi
