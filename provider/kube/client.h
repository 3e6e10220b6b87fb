// Single requests to the Kubernetes API.
#pragma once

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "provider/base/json.h"

namespace frugal::kube {

struct Resource {
  std::string group;  // Empty for the core group.
  std::string version;
  std::string kind;
  std::string plural;
  // The field manager of a create or an apply.
  std::string_view manager = "provider-frugal";

  std::string ApiVersion() const;
  // "plural.group", which is also the name of its CRD.
  std::string Name() const;
};

inline Resource CrdResource() {
  return {"apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions"};
}

// "namespace/name", or "name" for a cluster-scoped object.
using Key = std::string;
Key MakeKey(std::string_view ns, std::string_view name);
Key KeyOf(JsonView object);
std::string_view NamespaceOf(std::string_view key);
std::string_view NameOf(std::string_view key);

// Thread-safe and blocking. Writes go as field manager "provider-frugal", and return the stored
// object. Errors: NotFound, AlreadyExists, Aborted (a conflict, or a failed precondition),
// InvalidArgument (400, 422), PermissionDenied, Unauthenticated, ThrottledUntil, Unavailable.
class Client {
 public:
  virtual ~Client() = default;

  virtual absl::StatusOr<json::object> Get(const Resource& resource, std::string_view key) = 0;
  // Lists all namespaces once, a page at a time, without `managedFields`.
  virtual absl::Status ForEach(const Resource& resource,
                               absl::FunctionRef<void(json::object)> visit) = 0;
  virtual absl::StatusOr<json::object> Create(const Resource& resource,
                                              const json::object& object) = 0;
  // Merge patches. `metadata.resourceVersion` in the patch is a precondition. So is `metadata.uid`,
  // except in a status patch, where the server ignores it.
  virtual absl::StatusOr<json::object> Patch(const Resource& resource, std::string_view key,
                                             const json::object& patch) = 0;
  virtual absl::StatusOr<json::object> PatchStatus(const Resource& resource, std::string_view key,
                                                   const json::object& patch) = 0;
  // Forced server-side apply.
  virtual absl::StatusOr<json::object> Apply(const Resource& resource,
                                             const json::object& object) = 0;
  // Deletes in the background, and only the object with this UID.
  virtual absl::Status Delete(const Resource& resource, std::string_view key,
                              std::string_view uid) = 0;
};

}  // namespace frugal::kube
