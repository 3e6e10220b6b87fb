#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "apis/github/v1alpha1/organization_security_configuration.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/plain.h"

namespace frugal::github {
namespace {

using Spec = v1alpha1::OrganizationSecurityConfiguration::Parameters;

// The listing also has GitHub's own and the enterprise's.
std::optional<observe::Item> OwnConfiguration(const schema::Schema& schema, JsonView entry) {
  return entry["target_type"].text() == "organization" ? PlainItem(schema, entry) : std::nullopt;
}

class DefaultsSource : public RestSource {
 public:
  DefaultsSource() : RestSource({.name = "security-defaults", .point_cost = 0}, {.per_page = 0}) {}

 private:
  absl::StatusOr<std::string> ListPath(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.id;
  }
  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return MakeItem(entry["configuration"]["id"].id(), "",
                    {{FIELD(default_for_new_repos), entry["default_for_new_repos"].text()}});
  }
};

class SecurityConfiguration : public PlainResource {
 public:
  using PlainResource::PlainResource;

  absl::Status Update(const sdk::Changes& changes) override {
    RETURN_IF_ERROR(PlainResource::Update(changes));
    if (!changes.contains(FIELD(default_for_new_repos))) return absl::OkStatus();
    return api_.Write(
        "PUT", Path() + "/defaults",
        json::object{{"default_for_new_repos", changes.at(FIELD(default_for_new_repos))}});
  }

 private:
  absl::Status ObserveInside(sdk::Observation& seen) override {
    RETURN_IF_ERROR(PlainResource::ObserveInside(seen));
    if (!seen.identity || resource_.deleting) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto listed,
                     reader_.Find(The<DefaultsSource>(), {CollectionPath() + "/defaults"},
                                  {.id = seen.identity->external_name}));
    seen.fields[FIELD(default_for_new_repos)] = "none";
    if (listed) ApplyMergePatch(seen.fields, listed->fields);
    return absl::OkStatus();
  }
};

}  // namespace

Declaration SecurityConfigurationKind() {
  return Plain<v1alpha1::OrganizationSecurityConfiguration, SecurityConfiguration>(
      {.to_item = OwnConfiguration});
}

}  // namespace frugal::github
