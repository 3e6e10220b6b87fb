// Which of a document's paths are resources, and what to call them. Pure.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/backends/collection/openapi/document.h"

namespace frugal::collection::openapi {

struct Resource {
  std::string path;  // Of one item, as the document spells it.
  std::string kind;
  bool singleton = false;
  Call list, get, create, update, remove;
  JsonView override;
};

using LeftOut = std::vector<std::pair<std::string, std::string>>;  // Why, and what.

// In order of path, each with a kind of its own.
absl::StatusOr<std::vector<Resource>> FindResources(const Document& document, JsonView overrides,
                                                    LeftOut& left_out);

// Where a listing's schema holds its list, and the schema of an element. Empty if it holds none.
std::optional<std::pair<std::string, json::value>> ListIn(const Document& document, JsonView reply);

}  // namespace frugal::collection::openapi
