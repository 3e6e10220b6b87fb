// What the kinds that live in a repository share. Their IDs are "repositoryId:key".
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/sdk/kind.h"

namespace frugal::github {

// Fills `repository`, by the resource's ID or else by `name`, and has `inside` look for the
// resource there. Says what a missing, archived or transferred repository means for it.
absl::StatusOr<sdk::Observation> ObserveInRepository(
    const sdk::ResourceContext& resource, std::string_view name, RepositoryInfo& repository,
    absl::FunctionRef<absl::Status(sdk::Observation&)> inside);

// The numeric ID of a GraphQL node of this type, whichever format its node ID has. Empty if there
// is none. It sends a request each time, so it is only for finding what is not bound yet.
absl::StatusOr<std::string> NumberOfNode(Api& api, std::string_view type, std::string_view node_id);

template <typename Message>
class RepositoryPart : public sdk::TypedExternal<Message, Api> {
 public:
  using sdk::TypedExternal<Message, Api>::TypedExternal;

  absl::StatusOr<sdk::Observation> Observe() final {
    ASSIGN_OR_RETURN(const std::string name, RepositoryName());
    return ObserveInRepository(this->resource_, name, repository_,
                               [this](sdk::Observation& seen) { return ObserveInside(seen); });
  }

 protected:
  virtual absl::StatusOr<std::string> RepositoryName() = 0;
  virtual absl::Status ObserveInside(sdk::Observation& seen) = 0;

  // Empty until the object is bound.
  std::string bound_key() const { return SplitPair(this->resource_.id).second; }
  std::string InRepository(std::string_view key) const { return JoinPair(repository_.id, key); }

  RepositoryInfo repository_;
};

}  // namespace frugal::github
