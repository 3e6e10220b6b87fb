// Works out one resource's fields, identity and requests. Pure.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/backends/collection/openapi/resources.h"

namespace frugal::collection::openapi {

// All that is printed of one resource.
struct Model {
  struct Parent {
    std::string name;   // Of its field, and of the placeholder.
    std::string given;  // As the document calls it.
    std::string path;   // Of the item that it is.
    // These are set if that is a kind too.
    std::string kind;
    std::string field;  // Empty for the ID.
  };

  const Resource* resource = nullptr;
  std::vector<Parent> parents;
  std::string id;     // The field that identifies an item.
  std::string key;    // One that is declared and unique. May be empty.
  std::string named;  // The one that stands in `resource->path`.
  // Schemas, by the API's names.
  json::object writable;
  json::object shown;
  std::set<std::string> required;
  std::set<std::string> secret;   // Of the writable.
  std::set<std::string> details;  // They are read, and must not be shown.
  json::object collection;        // For the ProviderConfig, less `parents`.
};

absl::StatusOr<Model> ModelOf(const Document& document, const Resource& resource,
                              JsonView overrides);

}  // namespace frugal::collection::openapi
