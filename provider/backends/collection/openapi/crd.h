// A typed kind's CRD, which is Item's with other fields. Pure.
#pragma once

#include "provider/backends/collection/openapi/model.h"
#include "provider/sdk/backend.h"

namespace frugal::collection::openapi {

json::object CrdOf(const Document& document, const Model& model,
                   const sdk::Generation::Request& request);

}  // namespace frugal::collection::openapi
