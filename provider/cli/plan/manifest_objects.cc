#include "provider/cli/plan/manifest_objects.h"

#include "absl/strings/str_cat.h"

namespace frugal::cli {

ManifestObjects::ManifestObjects(const Estate& surveyed, const Connection& connection)
    : connection_(connection) {
  for (const Resource* resource : surveyed.found()) {
    const sdk::Backend& backend = connection.backend();
    if (&resource->connection().backend() != &backend) continue;
    if (resource->manifest.group() == backend.group()) {
      by_kind_[resource->manifest.kind()][resource->key()] = resource;
    } else if (resource->bound()) {
      by_kind_[backend.definitions.like]
              [absl::StrCat(resource->key(), " ", resource->kind.schema.name)] = resource;
    }
  }
}

void ManifestObjects::ForEach(std::string_view kind, Visitor visit) {
  for (const auto& [key, resource] : by_kind_[kind]) {
    const json::object& object = resource->rehearsal.object;
    lifecycle::Footprint footprint =
        lifecycle::Footprint::Of(object, lifecycle::Binding::Of(object));
    footprint.vouched = footprint.settled = resource->bound();
    visit(key, footprint, &resource->connection() == &connection_);
  }
}

std::optional<estate::Intent> ManifestObjects::IntentOf(std::string_view kind,
                                                        const kube::Key& key) {
  const Resource& resource = *by_kind_.at(kind).at(key);
  return estate::Intent{resource.rehearsal.object, resource.parameters.merged};
}

absl::StatusOr<bool> ManifestObjects::UserWrote(std::string_view kind, JsonView object,
                                                std::string_view field) {
  return by_kind_.at(kind).at(kube::KeyOf(object))->parameters.declared.contains(field);
}

}  // namespace frugal::cli
