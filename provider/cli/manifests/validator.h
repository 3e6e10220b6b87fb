// Checks an object against its CRD, as the API server would but for CEL rules.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "provider/base/json.h"
#include "provider/cli/manifests/yaml_reader.h"
#include "provider/lifecycle/policies.h"
#include "provider/schema/schema.h"

namespace re2 {
class RE2;
}

namespace frugal::cli {

struct Violation {
  std::string path;  // Such as "spec.forProvider.topics[0]".
  int line = 0;
  std::string message;
  bool unknown_field = false;
};

// The required fields that `spec` gives neither as a value nor through a reference. The CRDs ask
// for these in CEL, since those at the top are needed only where the policies allow a write.
std::vector<Violation> MissingParameters(const schema::Schema& schema,
                                         const lifecycle::Policies& policies, JsonView spec,
                                         const LineTree& place);

// Not thread-safe.
class Validator {
 public:
  Validator();
  ~Validator();

  // Removes unknown fields and nulls from `object`. Its status is not looked at.
  std::vector<Violation> Check(json::object& object, const LineTree& place);
  bool Defines(std::string_view api_version, std::string_view kind) const;
  // The kind must be one of the provider's own.
  json::value CrdOf(std::string_view api_version, std::string_view kind) const;
  // Learns a kind from a user's CRD.
  void Add(JsonView crd);

 private:
  class Walk;
  struct Definition {
    std::string_view text;
    json::value schema;  // Parsed when it is first needed.
  };

  const re2::RE2& Pattern(std::string_view pattern);
  Violation UnknownType(JsonView object, const LineTree& place) const;

  // By API version, then by kind.
  std::map<std::string, std::map<std::string, Definition, std::less<>>, std::less<>> definitions_;
  absl::flat_hash_map<std::string, std::unique_ptr<re2::RE2>> patterns_;
};

}  // namespace frugal::cli
