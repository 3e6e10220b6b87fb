// The organisation's custom properties, and its repositories' values for them.
#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "apis/github/v1alpha1/organization_custom_properties.pb.h"
#include "apis/github/v1alpha1/repository_custom_property.pb.h"
#include "provider/backends/github/kinds/kinds.h"
#include "provider/backends/github/kinds/plain.h"
#include "provider/backends/github/sources/items.h"
#include "provider/base/json_values.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// The listing also has the enterprise's.
std::optional<observe::Item> OwnProperty(const schema::Schema& schema, JsonView entry) {
  return entry["source_type"].text() == "enterprise" ? std::nullopt : PlainItem(schema, entry);
}

// One collection. Items are repositories, and their fields the properties by folded name.
class ValuesSource : public RestSource {
 public:
  ValuesSource() : RestSource({.name = "property-values"}) {}

  absl::StatusOr<observe::PointRead> ReadOne(observe::Api& api, const observe::Scope& /*scope*/,
                                             const observe::Key& key, std::string_view etag,
                                             observe::Purpose purpose) const override {
    absl::StatusOr<Reply> reply = static_cast<Api&>(api).Rest(
        {.path = absl::StrCat("/repositories/", key.id, "/properties/values"),
         .etag = std::string(etag),
         .purpose = purpose});
    if (absl::IsNotFound(reply.status())) return observe::PointRead{};
    RETURN_IF_ERROR(reply.status());
    if (reply->status == 304) return observe::PointRead{.unchanged = true};
    return observe::PointRead{.item = ItemOf(key.id, reply->body), .etag = std::move(reply->etag)};
  }

 private:
  static observe::Item ItemOf(const std::string& repository_id, JsonView properties) {
    std::map<std::string, json::value> by_name;
    for (const JsonView property : properties.array()) {
      const JsonView value = property["value"];
      if (!value) continue;
      json::array values = value.is_array() ? value.array() : json::array(1, value.Copy());
      std::ranges::sort(values, {}, [](JsonView each) { return each.text(); });
      by_name[absl::AsciiStrToLower(property["property_name"].text())] = json::object{
          {"propertyName", property["property_name"].text()}, {"propertyValue", std::move(values)}};
    }
    return MakeItem(repository_id, repository_id, json::object(by_name.begin(), by_name.end()));
  }

  absl::StatusOr<std::string> ListPath(Api& api, const observe::Scope& /*scope*/) const override {
    return api.organization_path() + "/properties/values";
  }
  std::optional<observe::Item> ToItem(Api& /*api*/, JsonView entry) const override {
    return ItemOf(entry["repository_id"].id(), entry["properties"]);
  }
};

class PropertyValue : public TypedResident<v1alpha1::RepositoryCustomProperty> {
 public:
  using TypedResident::TypedResident;

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(Update({}));
    return identity();
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    // Manifests from `import` do not say, and a list of one is not a single value.
    std::string type = spec_.property_type();
    if (type.empty()) {
      ASSIGN_OR_RETURN(const json::value definition,
                       api_.Get(absl::StrCat(api_.organization_path(), "/properties/schema/",
                                             http::Escape(name_))));
      type = JsonView(definition)["value_type"].text();
    }
    if (type == "multi_select")
      return Set(JsonView(resource_.parameters)[FIELD(property_value)].Copy());
    if (spec_.property_value_size() == 1) return Set(json::string(spec_.property_value(0)));
    return absl::InvalidArgumentError(
        "only a multi_select property takes anything but one value; correct "
        "spec.forProvider.propertyValue");
  }

  absl::Status Delete() override { return Set(nullptr); }

 private:
  absl::Status ObserveInside(sdk::Observation& seen) override {
    name_ = Named(FIELD(property_name));
    seen.natural_key = identity().id;
    ASSIGN_OR_RETURN(const auto values,
                     reader_.Find(The<ValuesSource>(), {}, {place_.id, place_.id}));
    const JsonView value =
        values ? JsonView(values->fields)[absl::AsciiStrToLower(name_)] : JsonView();
    if (!value) return absl::OkStatus();
    seen.fields = value.object();
    seen.identity = identity();
    return absl::OkStatus();
  }

  absl::Status Set(const json::value& value) {
    const json::object property = {{"property_name", name_}, {"value", value}};
    return api_.Write("PATCH", place_.path + "/properties/values",
                      json::object{{"properties", Block(property)}});
  }

  sdk::Identity identity() const {
    return IdentityOf(absl::AsciiStrToLower(name_), {{FIELD(property_name), name_}});
  }

  std::string name_;
};

absl::Status SearchValues(Api& api, observe::Reader& reader, std::vector<json::object>& found) {
  ASSIGN_OR_RETURN(const std::vector<observe::Record> repositories,
                   reader.All(The<ValuesSource>(), {}));
  for (const observe::Record& values : repositories) {
    if (values.fields.empty()) continue;
    ASSIGN_OR_RETURN(const std::optional<RepositoryInfo> repository,
                     FindRepository(api, reader, values.id, ""));
    for (const auto& property : repository ? values.fields : json::object()) {
      found.push_back({{"repository", repository->name},
                       {"propertyName", JsonView(property.value())["propertyName"].text()}});
    }
  }
  return absl::OkStatus();
}

}  // namespace

const observe::Source& PropertyValues() { return The<ValuesSource>(); }

Declaration PropertyDefinitionKind() {
  return Plain<v1alpha1::OrganizationCustomProperties>({.to_item = OwnProperty});
}

Declaration PropertyValueKind() {
  return {.kind = sdk::KindOf<PropertyValue>(),
          .discovered = Declaration::Discovered::kIfReadable,
          .search = SearchValues,
          .touch = [](Event& event) {
            event.Anywhere(The<ValuesSource>(), event.KeyOf("repository", "name"));
          }};
}

}  // namespace frugal::github
