#include "provider/backends/github/kinds/branches.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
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

absl::Status CreateBranch(Api& api, const RepositoryInfo& repository, std::string_view branch,
                          std::string_view source, std::string_view sha) {
  std::optional<std::string> start(sha);
  if (sha.empty()) {
    ASSIGN_OR_RETURN(start, TipOf(api, repository, source));
  }
  if (!start) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "repository %s has no branch \"%s\" to start from; correct the source branch",
        repository.name, source));
  }
  return api
      .Create("POST", repository.path() + "/git/refs",
              {{"ref", absl::StrCat("refs/heads/", branch)}, {"sha", *start}})
      .status();
}

std::string EscapeSegments(std::string_view path) {
  return absl::StrJoin(absl::StrSplit(path, '/'), "/",
                       [](std::string* out, std::string_view part) { *out += http::Escape(part); });
}

}  // namespace frugal::github
