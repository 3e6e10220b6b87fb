// Fills fields from their `Ref` and `Selector` siblings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/base/json.h"
#include "provider/kube/client.h"
#include "provider/schema/schema.h"

namespace frugal::schema {

// The objects that references can name. Whoever asks is woken when the answer may have changed.
class Targets {
 public:
  virtual ~Targets() = default;
  virtual absl::StatusOr<std::optional<json::object>> Get(std::string_view kind,
                                                          const kube::Key& key) = 0;
  // The keys, in order, of the objects whose SelectorTerms include all of `terms`.
  virtual absl::StatusOr<std::vector<kube::Key>> Select(std::string_view kind,
                                                        const std::vector<std::string>& terms) = 0;
  // Whether the user's own manifest sets the field at this path under `spec`.
  virtual absl::StatusOr<bool> Declares(std::string_view path) = 0;
};

// What a selector can ask of an object: its namespace, and within that its labels and controller.
std::vector<std::string> SelectorTerms(JsonView object);

// Returns `forProvider` over `initProvider` with references resolved, and `forProvider` alone.
struct Parameters {
  json::object merged;
  json::object declared;
};

// An annotation, in JSON: for each field that has a reference, the target and the value that it
// gave.
inline constexpr std::string_view kResolved = "frugal.crossplane.io/resolved";

struct Resolution {
  // A field that holds what its target is called now.
  struct Followed {
    std::string kind;
    std::string value;
    std::string locator;  // The target's `status.boundTo.id`.
  };

  Parameters parameters;
  std::vector<Followed> followed;
  // Why an identity field holds only what its target was once called, which may be a stranger's
  // name by now.
  absl::Status lost;
  // What the object is to store. Values inside lists are left out, since we would fight their other
  // writers; those are resolved anew each time.
  std::optional<json::object> spec;
  std::string record;
};

// A value that a reference gave follows its target, and is emptied when the reference is removed.
// One that the user set is kept, unless the policy is Always or its Ref was edited.
absl::StatusOr<Resolution> ResolveReferences(const Schema& schema, JsonView object,
                                             Targets& targets);
// The parameters as they stand.
Parameters ParametersOf(JsonView spec);

}  // namespace frugal::schema
