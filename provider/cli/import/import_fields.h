// From what a kind observed to the `forProvider` of a manifest. Pure.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "provider/base/json.h"
#include "provider/schema/schema.h"

namespace frugal::cli {

// The fields that can be set, in the schema's order and without empty or usual ones. Adds to
// `secret` those whose values would come from a Secret, and leaves out a block that needs one.
json::object SettableFields(const schema::Fields& fields, JsonView observed,
                            std::set<std::string>& secret);

// A field that was not observed, and that a manifest would declare empty by leaving it out. Empty
// if there is none.
std::string_view FindUnreadList(const schema::Fields& fields, JsonView observed);

// The imported objects that others can refer to.
class ReferenceIndex {
 public:
  // `shown` is what the object's `status.atProvider` will hold.
  void Add(std::string_view kind, std::string_view name, const json::object& shown);
  // Replaces each value that an added object gives by a reference to that object.
  json::object WithReferences(const schema::Fields& fields, const json::object& parameters) const;

 private:
  json::object Convert(const schema::Fields& fields, const json::object& values,
                       std::string_view repository) const;
  std::optional<json::value> ReferenceTo(const options::v1::Reference& reference, JsonView value,
                                         std::string_view repository) const;

  absl::flat_hash_map<std::string, std::string> names_;
};

}  // namespace frugal::cli
