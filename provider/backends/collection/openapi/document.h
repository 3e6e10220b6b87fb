// Swagger 2.0 and OpenAPI 3 documents, read as one. Pure.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "provider/base/json.h"

namespace frugal::collection::openapi {

// One method of one path.
struct Call {
  explicit operator bool() const { return !method.empty(); }

  std::string method;  // In upper case.
  std::string path;
  std::string summary;
  std::vector<JsonView> query;  // Its query parameters.
  // Schemas, which may be references.
  JsonView request;
  JsonView reply;
  bool takes_form = false;
  bool takes_other = false;  // Its body is neither JSON nor a form with a schema.
  bool links = false;        // The reply has a Link header.
};

class Document {
 public:
  // `root` must outlive the result.
  static absl::StatusOr<Document> Read(JsonView root);

  JsonView root() const { return root_; }
  const json::object& paths() const { return root_["paths"].object(); }
  // The path as the document spells it, whatever its parameters are called. Empty if there is none.
  std::string Find(std::string_view path) const;
  // The first of `methods` that the path has.
  Call CallOf(std::string_view path, std::initializer_list<std::string_view> methods) const;

  // Follows references within the document. One that leads outside, nowhere or round gives nothing.
  JsonView Resolve(JsonView value) const;
  // The last part of the reference that `schema` is, if it is one.
  static std::string_view NameOf(JsonView schema);
  // One level of a schema, with `allOf`, `oneOf` and `anyOf` merged, and its type as one word.
  // Where the alternatives differ in type, it has none.
  json::object Flat(JsonView schema) const;
  // The references that led outside the document, so far.
  const std::set<std::string>& remote() const { return remote_; }

 private:
  explicit Document(JsonView root);
  json::object Flatten(JsonView schema, int& budget) const;

  JsonView root_;
  absl::flat_hash_map<std::string, std::string> by_shape_;
  mutable std::set<std::string> remote_;
};

// The names in braces, in order.
std::vector<std::string> ParametersIn(std::string_view path);

}  // namespace frugal::collection::openapi
