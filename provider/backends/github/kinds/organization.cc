#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/time/time.h"
#include "apis/github/v1alpha1/organization.pb.h"
#include "provider/backends/github/client/rest_source.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/repository_part.h"
#include "provider/http/url.h"
#include "provider/schema/wire.h"

namespace frugal::github {
namespace {

// The scope is the organisation's path.
class ProfileSource : public RestSingleton {
 public:
  ProfileSource() : RestSingleton("organizations") {}

 private:
  absl::StatusOr<std::string> Path(Api& /*api*/, const observe::Scope& scope) const override {
    return scope.id;
  }
  json::object ToFields(JsonView body) const override {
    json::object fields = schema::FromWire(sdk::SchemaOf<v1alpha1::Organization>(), body);
    fields.insert({{"nodeId", body["node_id"].text()}, {"createdAt", body["created_at"].text()}});
    return fields;
  }
};

class Organization : public sdk::TypedExternal<v1alpha1::Organization, Api> {
 public:
  using TypedExternal::TypedExternal;

  absl::StatusOr<sdk::Observation> Observe() override {
    id_ = resource_.id;
    if (id_.empty() && !resource_.external_name.empty()) {
      ASSIGN_OR_RETURN(id_, NumberOfNode(api_, "Organization", resource_.external_name));
      if (id_.empty()) return sdk::Observation();
    }
    if (id_.empty() && spec_.name().empty()) return sdk::Observation();
    ASSIGN_OR_RETURN(
        std::optional<observe::Record> record,
        reader_.Find(The<ProfileSource>(),
                     {id_.empty() ? "/orgs/" + http::Escape(spec_.name()) : Path()}, {}));
    const JsonView profile = record ? JsonView(record->fields) : JsonView();
    sdk::Observation seen{
        .natural_key = absl::AsciiStrToLower(Either(profile[FIELD(name)].text(), spec_.name()))};
    if (!record) return seen;
    id_ = profile["databaseId"].id();
    created_at_ = profile["createdAt"].text();
    seen.identity = {id_, profile["nodeId"].id()};
    seen.deletion_question = "deleting an organisation deletes all of its repositories";
    seen.fields = profile.object();
    return seen;
  }

  absl::StatusOr<sdk::Identity> Create() override {
    const json::object input = {
        {"enterpriseId", spec_.enterprise_id()},
        {"login", spec_.name()},
        {"profileName", Either(spec_.display_name(), spec_.name())},
        {"billingEmail", spec_.billing_email()},
        {"adminLogins", JsonView(resource_.parameters)[FIELD(admin_logins)].array()}};
    ASSIGN_OR_RETURN(const json::value data,
                     api_.Mutate("mutation($input: CreateEnterpriseOrganizationInput!) { "
                                 "made: createEnterpriseOrganization(input: $input) { organization "
                                 "{ id databaseId } } }",
                                 {{"input", input}}, /*creates=*/true));
    const JsonView made = JsonView(data)["made"]["organization"];
    return sdk::Identity{made["databaseId"].id(), made["id"].id()};
  }

  absl::Status Update(const sdk::Changes& changes) override {
    return api_.Write("PATCH", Path(), schema::ToWire(resource_.schema.parameters, changes));
  }
  absl::Status Delete() override { return api_.Write("DELETE", Path()); }
  absl::StatusOr<std::optional<absl::Time>> CreatedAt() override {
    return api_.LocalTime(created_at_);
  }

 private:
  std::string Path() const { return "/organizations/" + http::Escape(id_); }

  std::string id_;
  std::string created_at_;
};

}  // namespace

Declaration OrganizationKind() {
  return {.kind =
              Undiscovered(sdk::KindOf<Organization>(),
                           "organisations are not imported, since the credentials are for one")};
}

}  // namespace frugal::github
