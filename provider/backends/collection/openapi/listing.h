// How an API pages and logs in, as far as its document tells. Pure.
#pragma once

#include "provider/backends/collection/openapi/document.h"

namespace frugal::collection::openapi {

// The `items` and `paging` of a collection's list.
json::object DescribeListing(const Document& document, const Call& list);
// The query parameters that are required and can have only one value.
json::object FixedQuery(const Document& document, const Call& call);
// A ProviderConfig's `auth`. Empty if the document names no login that the provider has.
json::object DescribeLogin(const Document& document);

}  // namespace frugal::collection::openapi
