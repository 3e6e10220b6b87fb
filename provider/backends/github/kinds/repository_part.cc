#include "provider/backends/github/kinds/repository_part.h"

#include "absl/strings/str_format.h"
#include "provider/backends/github/kinds/parents.h"

namespace frugal::github {

absl::StatusOr<sdk::Observation> ObserveInRepository(
    const sdk::ResourceContext& resource, std::string_view name, RepositoryInfo& repository,
    absl::FunctionRef<absl::Status(sdk::Observation&)> inside) {
  Api& api = static_cast<Api&>(resource.session);
  ASSIGN_OR_RETURN(std::optional<RepositoryInfo> found,
                   FindNamedRepository(resource, SplitPair(resource.id).first, name));
  if (!found) return sdk::Observation{.obstacle = NoSuchRepository(api, name)};
  repository = *std::move(found);

  sdk::Observation seen;
  if (!repository.transferred) {
    RETURN_IF_ERROR(inside(seen));
  } else if (!resource.id.empty()) {
    seen.identity = {resource.id, resource.external_name};
    seen.unready = repository.frozen;
    seen.elsewhere = true;
  }
  if (!repository.frozen.empty()) (seen.identity ? seen.frozen : seen.obstacle) = repository.frozen;
  return seen;
}

absl::StatusOr<std::string> NumberOfNode(Api& api, std::string_view type,
                                         std::string_view node_id) {
  const std::string query =
      absl::StrFormat("query($id: ID!) { node(id: $id) { ... on %s { databaseId } } }", type);
  ASSIGN_OR_RETURN(const json::value data, api.Lookup(query, {{"id", node_id}}));
  return JsonView(data)["node"]["databaseId"].id();
}

}  // namespace frugal::github
