// Makes an action and its values into the parts of a request. Pure.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "provider/backends/collection/client/definition.h"
#include "provider/http/transport.h"

namespace frugal::collection {

struct Shaped {
  std::string path;  // With its query.
  http::Headers headers;
  std::string body;
};

// `fields` is null for a request that sends none.
absl::StatusOr<Shaped> Shape(const Definition& collection, const Action& action,
                             const Values& values, json::value fields = nullptr);

}  // namespace frugal::collection
