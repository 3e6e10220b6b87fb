#include "provider/backends/github/kinds/branches.h"

#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {

std::string BranchPath(const RepositoryInfo& repository, std::string_view branch) {
  return repository.path() + "/branches/" + http::Escape(branch);
}

absl::StatusOr<std::optional<std::string>> TipOf(Api& api, const RepositoryInfo& repository,
                                                 std::string_view branch) {
  const absl::StatusOr<json::value> found = api.Get(BranchPath(repository, branch));
  if (absl::IsNotFound(found.status())) return std::nullopt;
  RETURN_IF_ERROR(found.status());
  // The old name of a renamed branch redirects.
  if (JsonView(*found)["name"].text() != branch) return std::nullopt;
  return std::string(JsonView(*found)["commit"]["sha"].text());
}

}  // namespace frugal::github
