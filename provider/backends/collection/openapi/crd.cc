#include "provider/backends/collection/openapi/crd.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/backends/collection/kinds/typed.h"
#include "provider/backends/collection/openapi/crd_schema.h"
#include "provider/backends/collection/openapi/words.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "re2/re2.h"

namespace frugal::collection::openapi {
namespace {

constexpr std::string_view kSchema = "/spec/versions/0/schema/openAPIV3Schema";

json::object& At(json::value& root, std::string_view pointer) {
  return root.at_pointer(pointer).as_object();
}

// As CEL spells a field. Empty for a name that it cannot, or only with escapes.
std::string InCel(const std::string& name) {
  static constexpr LazyRE2 kWord = {"[A-Za-z]([A-Za-z0-9]|_[A-Za-z0-9])*"};
  static constexpr LazyRE2 kReserved = {
      "true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|"
      "namespace|return|var|void|while"};
  if (!RE2::FullMatch(name, *kWord)) return "";
  return RE2::FullMatch(name, *kReserved) ? absl::StrCat("__", name, "__") : name;
}

// What a create needs is no concern of an object that only observes.
json::object RequiredRule(const std::vector<std::string>& spellings) {
  std::vector<std::string> tests;
  for (const std::string& name : spellings) {
    tests.push_back(absl::StrFormat(
        "has(self.forProvider.%1$s) || has(self.initProvider) && has(self.initProvider.%1$s)",
        InCel(name)));
  }
  return {{"rule", "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || " +
                       absl::StrJoin(tests, " || ")},
          {"message", absl::StrCat("spec.forProvider.", spellings.front(), " is required")}};
}

class CrdWriter {
 public:
  CrdWriter(const Document& document, const Model& model, JsonView item)
      : document_(document), model_(model), item_(item) {}

  void AddParents() {
    const JsonView like = item_["parents"]["items"]["properties"];
    for (const Model::Parent& parent : model_.parents) {
      wanted[parent.name] = json::object{
          {"description", absl::StrCat("The ", parent.given, " in ", parent.path, ".")},
          {"type", "string"}};
      observed[parent.name] = AnyValue({});
      json::object entry = {{"name", parent.name}};
      std::vector<std::string> spellings = {parent.name};
      for (const std::string_view sibling : {"Ref", "Selector"}) {
        if (parent.kind.empty()) break;
        json::object schema = like[absl::StrCat("value", sibling)].object();
        schema["description"] =
            absl::StrFormat("%s the %s that gives %s.", sibling == "Ref" ? "Names" : "Selects",
                            parent.kind, parent.name);
        wanted[spellings.emplace_back(absl::StrCat(parent.name, sibling))] = std::move(schema);
        entry.insert({{"kind", parent.kind}, {"from", parent.field}});
      }
      parents_.push_back(std::move(entry));
      Require(spellings);
    }
  }

  void AddFields() {
    for (const auto& [key, schema] : model_.writable) {
      std::string name(key);
      const json::object flat = document_.Flat(schema);
      if (model_.secret.contains(name)) {
        secrets_[name += "SecretRef"] = key;
        json::object reference = item_["secretFields"]["items"]["properties"]["secretRef"].object();
        reference["description"] =
            absl::StrCat("The Secret that holds ", std::string_view(key), ".");
        wanted[name] = std::move(reference);
      } else {
        wanted.emplace(name, ToCrdSchema(document_, schema));
        // A status takes whatever the API really answers, which its document may not foresee.
        observed.emplace(name, AnyValue(flat));
        fields_.emplace_back(name);
        if (model_.required.contains(name)) required_.emplace_back(name);
      }
      if (model_.required.contains(key)) Require({name});
    }
    wanted.emplace("onImmutableChange", item_["onImmutableChange"].Copy());
    for (const auto& [name, schema] : model_.shown) {
      observed.emplace(name, AnyValue(document_.Flat(schema)));
      shown_.emplace_back(name);
    }
    observed["id"] =
        json::object{{"description", "The external name, as last observed."}, {"type", "string"}};
  }

  json::object Description() const {
    json::array details;
    static constexpr LazyRE2 kSecretKey = {"[A-Za-z0-9._-]+"};
    for (const std::string& name : model_.details) {
      if (RE2::FullMatch(name, *kSecretKey)) details.emplace_back(name);
    }
    return {{"version", "v1alpha1"},
            {"kind", model_.resource->kind},
            {"collection", model_.collection.at("name")},
            {"parents", parents_},
            {"fields", fields_},
            {"required", required_},
            {"key", model_.key.empty() ? model_.id : model_.key},
            {"secrets", secrets_},
            {"shown", shown_},
            {"details", std::move(details)}};
  }

  json::object wanted;
  json::object observed;
  json::array rules;

 private:
  // CEL cannot see a field that has no type.
  void Require(const std::vector<std::string>& spellings) {
    if (!InCel(spellings.front()).empty() && JsonView(wanted)[spellings.front()]["type"])
      rules.push_back(RequiredRule(spellings));
  }

  const Document& document_;
  const Model& model_;
  const JsonView item_;  // The schemas of an Item's parameters.
  json::array parents_, fields_, required_, shown_;
  json::object secrets_;
};

}  // namespace

json::object CrdOf(const Document& document, const Model& model,
                   const sdk::Generation::Request& request) {
  CrdWriter writer(
      document, model,
      request.model.At(kSchema).At("/properties/spec/properties/forProvider/properties"));
  writer.AddParents();
  writer.AddFields();

  const Resource& resource = *model.resource;
  const std::string plural = LowerPlural(resource.kind);
  json::value crd = request.model.Copy();
  json::object& metadata =
      At(crd, "/metadata") = {{"name", absl::StrCat(plural, ".", request.group)}};
  Child(metadata, "labels")[sdk::kDefinedKindLabel] = "true";
  Child(metadata, "annotations")[kTypedKindAnnotation] = json::serialize(writer.Description());
  At(crd, "/spec")["group"] = request.group;
  At(crd, "/spec")["names"] =
      json::object{{"kind", resource.kind},
                   {"plural", plural},
                   {"singular", absl::AsciiStrToLower(resource.kind)},
                   {"categories", json::array{"crossplane", "managed", "frugal"}}};
  json::array& columns = crd.at_pointer("/spec/versions/0/additionalPrinterColumns").as_array();
  columns.erase(
      std::ranges::remove_if(columns, [](JsonView column) { return column["priority"].present(); })
          .begin(),
      columns.end());

  json::value& schema = crd.at_pointer(kSchema);
  const std::string& summary = resource.create ? resource.create.summary : resource.get.summary;
  schema.as_object()["description"] = absl::StrCat(
      "The resource at ", resource.path, ".", summary.empty() ? "" : " ",
      JsonView(AnyValue(json::object{{"description", summary}}))["description"].text());
  for (const std::string_view part : {"forProvider", "initProvider"}) {
    json::object& parameters = At(schema, absl::StrCat("/properties/spec/properties/", part));
    parameters = {{"description", json::value(parameters.at("description"))},
                  {"type", "object"},
                  {"properties", writer.wanted}};
  }
  At(schema, "/properties/spec")["x-kubernetes-validations"] = writer.rules;
  At(schema, "/properties/spec/properties/providerConfigRef/default")["name"] = request.group;
  At(schema, "/properties/status/properties/atProvider")["properties"] = writer.observed;
  return std::move(crd.as_object());
}

}  // namespace frugal::collection::openapi
