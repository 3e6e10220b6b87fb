#include "apis/generator/crd.h"

#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "apis/generator/envelope.h"
#include "apis/generator/schema.h"

namespace frugal::generator {
namespace {

struct Definition {
  std::string kind;
  std::string plural;
  std::string description;
  std::string_view category;
  bool namespaced = true;
  json::array columns;
  json::array required;
  json::object properties;
};

json::object Object(std::string_view text) { return json::parse(text).as_object(); }

json::object& Properties(json::object& schema) {
  return schema.emplace("properties", json::object()).first->value().as_object();
}

json::object Column(std::string_view name, std::string_view path,
                    std::string_view type = "string") {
  return {{"name", name}, {"type", type}, {"jsonPath", path}};
}

json::object Wide(json::object column) {
  column["priority"] = 1;
  return column;
}

json::object AgeColumn() { return Column("AGE", ".metadata.creationTimestamp", "date"); }

json::object ConditionColumn(std::string_view type) {
  return Column(absl::AsciiStrToUpper(type),
                absl::StrCat(".status.conditions[?(@.type=='", type, "')].status"));
}

json::object Crd(const Group& group, const Definition& definition) {
  json::object properties = Object(kObjectHeader);
  properties.insert(definition.properties.begin(), definition.properties.end());
  const json::object schema = {{"description", definition.description},
                               {"type", "object"},
                               {"required", definition.required},
                               {"properties", properties}};
  json::object version = {{"name", group.version},
                          {"served", true},
                          {"storage", true},
                          {"additionalPrinterColumns", definition.columns}};
  if (properties.contains("status")) version["subresources"] = Object(R"({"status": {}})");
  version["schema"] = json::object{{"openAPIV3Schema", schema}};
  const json::object names = {
      {"kind", definition.kind},
      {"listKind", definition.kind + "List"},
      {"plural", definition.plural},
      {"singular", absl::AsciiStrToLower(definition.kind)},
      {"categories", json::array{"crossplane", definition.category, "frugal", group.short_name}}};
  return {{"apiVersion", "apiextensions.k8s.io/v1"},
          {"kind", "CustomResourceDefinition"},
          {"metadata", json::object{{"name", definition.plural + "." + group.name()}}},
          {"spec", json::object{{"group", group.name()},
                                {"names", names},
                                {"scope", definition.namespaced ? "Namespaced" : "Cluster"},
                                {"versions", json::array(1, version)}}}};
}

json::object Status(std::string_view envelope) {
  json::object status = Object(envelope);
  Properties(status)["conditions"] = Object(kConditions);
  return status;
}

json::object ManagedSpec(const Kind& kind) {
  json::object spec = Object(kManagedSpec);
  AddRule(Properties(spec)["managementPolicies"].as_object(), kSupportedPolicies,
          kUnsupportedPolicies);
  // What a write needs depends on the policies and on `initProvider`, so `spec` holds the rule.
  // CEL cannot see a field without a type, which is then always required.
  Field parameters = kind.parameters;
  for (Field& field : parameters.fields) {
    if (!field.options.required() || field.type == Type::kAny) continue;
    field.options.set_required(false);
    AddRule(
        spec,
        absl::StrCat(kNeverWrites, " || ", IsGiven("self.forProvider", field),
                     " || has(self.initProvider) && (", IsGiven("self.initProvider", field), ")"),
        MissingMessage("spec.forProvider.", field));
  }
  parameters.description = "The desired state. Only the fields that are set are enforced.";
  Properties(spec)["forProvider"] = Schema(parameters, Section::kDesired);
  parameters.description = "Values used at creation and not enforced afterwards.";
  Properties(spec)["initProvider"] = Schema(parameters, Section::kInitial);
  return spec;
}

json::object ManagedStatus(const Kind& kind) {
  Field observed = kind.parameters;
  observed.description = "The state as last observed.";
  observed.fields.insert(observed.fields.end(), kind.observation.fields.begin(),
                         kind.observation.fields.end());
  json::object status = Status(kManagedStatus);
  Properties(status)["atProvider"] = Schema(observed, Section::kObserved);
  return status;
}

json::array ManagedColumns(const Kind& kind) {
  json::array columns = {
      ConditionColumn("Synced"), ConditionColumn("Ready"),
      Column("EXTERNAL-NAME", R"(.metadata.annotations.crossplane\.io/external-name)")};
  // What works on a whole listing has no resource of its own, and shows its counts instead.
  const bool has_resource = kind.options.external_name() != "None.";
  if (has_resource) {
    columns.push_back(Column("DRIFT", ".status.conditions[?(@.type=='Drifted')].message"));
  } else {
    columns.pop_back();
  }
  for (const Field* section : {&kind.parameters, &kind.observation}) {
    for (const Field& field : section->fields) {
      if (field.options.column().empty()) continue;
      const bool from_spec = field.options.identity() || !field.observed();
      const std::string path = from_spec ? ".spec.forProvider." : ".status.atProvider.";
      json::object column = Column(field.options.column(), path + field.name);
      columns.push_back(has_resource ? Wide(std::move(column)) : std::move(column));
    }
  }
  columns.push_back(AgeColumn());
  return columns;
}

Definition Managed(const Kind& kind) {
  return {.kind = kind.name,
          .plural = kind.options.plural(),
          .description = kind.description,
          .category = "managed",
          .columns = ManagedColumns(kind),
          .required = {"spec"},
          .properties = {{"spec", ManagedSpec(kind)}, {"status", ManagedStatus(kind)}}};
}

Definition Config(const Field& config, bool namespaced) {
  json::object spec = Schema(config, Section::kDesired);
  if (namespaced) Properties(spec).erase("access");
  if (config.Find("credentials") != nullptr) {
    json::object& credentials = Properties(spec)["credentials"].as_object();
    if (namespaced) {
      AddRule(credentials, "self.source in ['None', 'Secret']",
              "a ProviderConfig can use only source None or Secret; the others need a "
              "ClusterProviderConfig");
    } else {
      AddRule(credentials, "!has(self.secretRef) || has(self.secretRef.__namespace__)",
              "a ClusterProviderConfig needs secretRef.namespace");
    }
  }
  return {.kind = namespaced ? "ProviderConfig" : "ClusterProviderConfig",
          .plural = namespaced ? "providerconfigs" : "clusterproviderconfigs",
          .description = namespaced ? "Configures the provider for resources in its own namespace."
                                    : "Configures the provider for resources in any namespace.",
          .category = "provider",
          .namespaced = namespaced,
          .columns = {ConditionColumn("Ready"), AgeColumn(),
                      Wide(Column("SECRET-NAME", ".spec.credentials.secretRef.name"))},
          .required = {"spec"},
          .properties = {{"spec", spec}, {"status", Status(kConfigStatus)}}};
}

Definition Usage() {
  return {.kind = "ProviderConfigUsage",
          .plural = "providerconfigusages",
          .description = "Records that a resource uses a ProviderConfig or ClusterProviderConfig.",
          .category = "provider",
          .columns = {AgeColumn(), Column("CONFIG-NAME", ".providerConfigRef.name"),
                      Column("RESOURCE-KIND", ".resourceRef.kind"),
                      Column("RESOURCE-NAME", ".resourceRef.name")},
          .required = {"providerConfigRef", "resourceRef"},
          .properties = Object(kUsageProperties)};
}

}  // namespace

std::vector<json::object> Crds(const Group& group) {
  std::vector<json::object> crds;
  for (const Kind& kind : group.kinds) crds.push_back(Crd(group, Managed(kind)));
  if (group.config) {
    crds.push_back(Crd(group, Config(*group.config, /*namespaced=*/true)));
    crds.push_back(Crd(group, Config(*group.config, /*namespaced=*/false)));
    crds.push_back(Crd(group, Usage()));
  }
  return crds;
}

}  // namespace frugal::generator
