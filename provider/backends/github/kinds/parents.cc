#include "provider/backends/github/kinds/parents.h"

#include "provider/backends/github/client/names.h"

namespace frugal::github {

absl::StatusOr<std::optional<RepositoryInfo>> FindNamedRepository(
    const sdk::ResourceContext& resource, std::string_view bound_id, std::string_view name) {
  // An external name may spell the repository otherwise than the spec does, or mean another.
  const JsonView spec(resource.parameters);
  std::string_view pinned =
      Either(Either(spec["repository"].text(), spec["repositoryId"].text()), name);
  if (bound_id.empty() && !resource.external_name.empty() && !resource.schema.link) pinned = name;
  ASSIGN_OR_RETURN(
      std::optional<RepositoryInfo> found,
      FindRepository(static_cast<Api&>(resource.session), resource.reader,
                     Either(bound_id, resource.pins.Find("Repository", pinned)), name));
  if (found) resource.pins.Set("Repository", pinned, found->id);
  return found;
}

absl::StatusOr<std::optional<TeamInfo>> FindNamedTeam(const sdk::ResourceContext& resource,
                                                      std::string_view bound_id,
                                                      std::string_view name) {
  ASSIGN_OR_RETURN(
      std::optional<TeamInfo> found,
      FindTeam(resource.reader, Either(bound_id, resource.pins.Find("Team", name)), name));
  if (found) resource.pins.Set("Team", name, found->id);
  return found;
}

}  // namespace frugal::github
