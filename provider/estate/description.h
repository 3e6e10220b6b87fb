// What a spec says of a resource that it is not bound to, and which resources fit that. Pure.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "provider/estate/objects.h"
#include "provider/sdk/backend.h"

namespace frugal::estate {

struct Description {
  struct Value {
    std::string field;
    std::vector<std::string> spellings;  // The name, folded, and the IDs that it is pinned to.
  };

  std::vector<Value> values;  // A field that is left out may have any.
  bool exact = true;          // They are enough to name one resource.
};

// The object's external name, or else the name that it would give its resource.
std::string NameOf(JsonView object);

// Of the object's own resource, and of those that it lists.
Description Describe(const schema::Schema& schema, const Intent& intent);
std::vector<Description> Describe(const sdk::Mention& mention, const Intent& intent);

// Resources of one kind, by every name that they go by.
class Lineup {
 public:
  // Numbers must ascend.
  void Add(size_t number, const sdk::Found& resource);
  std::vector<size_t> Fitting(const Description& description) const;

 private:
  std::vector<size_t> all_;
  absl::flat_hash_map<std::pair<std::string, std::string>, std::vector<size_t>> by_value_;
};

}  // namespace frugal::estate
