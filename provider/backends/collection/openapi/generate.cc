#include "provider/backends/collection/openapi/generate.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/backends/collection/client/definition.h"
#include "provider/backends/collection/openapi/crd.h"
#include "provider/backends/collection/openapi/listing.h"
#include "provider/backends/collection/openapi/words.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"

namespace frugal::collection::openapi {
namespace {

using Names = std::initializer_list<std::string_view>;

// What one ProviderConfig can hold.
constexpr size_t kMostKinds = 1000;

absl::Status CheckKeys(JsonView object, std::string_view where, Names known) {
  if (object && !object.is_object())
    return absl::InvalidArgumentError(absl::StrCat(where, " must be a map"));
  for (const auto& member : object.object()) {
    if (absl::c_linear_search(known, member.key())) continue;
    return absl::InvalidArgumentError(absl::StrFormat("%s has \"%s\"; use one of %s", where,
                                                      std::string_view(member.key()),
                                                      absl::StrJoin(known, ", ")));
  }
  return absl::OkStatus();
}

absl::Status CheckOverrides(JsonView overrides) {
  RETURN_IF_ERROR(
      CheckKeys(overrides, "the overrides file", {"config", "defaults", "parents", "resources"}));
  for (const auto& [path, override] : overrides["resources"].object()) {
    RETURN_IF_ERROR(CheckKeys(override, absl::StrCat("the override of ", std::string_view(path)),
                              {"kind", "skip", "list", "get", "create", "update", "delete", "named",
                               "fields", "collection"}));
  }
  return absl::OkStatus();
}

absl::Status Choose(const std::vector<std::string>& kinds, std::vector<Model>& models) {
  const auto is = [](const Model& model, std::string_view typed) {
    return absl::EqualsIgnoreCase(typed, model.resource->kind) ||
           absl::EqualsIgnoreCase(typed, LowerPlural(model.resource->kind));
  };
  for (const std::string& typed : kinds) {
    if (std::ranges::any_of(models, [&](const Model& model) { return is(model, typed); })) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "the document gives no kind ", typed, "; use one of ",
        absl::StrJoin(models, ", ",
                      [](std::string* out, const Model& model) { *out += model.resource->kind; })));
  }
  if (!kinds.empty())
    std::erase_if(models, [&](const Model& model) {
      return std::ranges::none_of(kinds,
                                  [&](const std::string& typed) { return is(model, typed); });
    });
  if (models.size() > kMostKinds)
    return absl::InvalidArgumentError(
        absl::StrCat("the document gives ", models.size(),
                     " kinds, and a config holds 1,000; choose some with --kind"));
  return models.empty()
             ? absl::InvalidArgumentError(
                   "no path of the document is a resource that can be created and read back")
             : absl::OkStatus();
}

// A parent is the kind whose items have its path, unless the overrides name another.
void LinkParents(const Document& document, JsonView overrides, std::vector<Model>& models) {
  std::map<std::string, const Model*> by_path;
  std::map<std::string, const Model*> by_kind;
  for (const Model& model : models)
    by_path[model.resource->path] = by_kind[model.resource->kind] = &model;
  for (Model& model : models) {
    json::array described;
    for (Model::Parent& parent : model.parents) {
      const JsonView given = overrides["parents"][parent.given];
      const Model* const holder = given ? by_kind[given.id()] : by_path[document.Find(parent.path)];
      if (holder == nullptr || holder == &model) continue;
      parent.kind = holder->resource->kind;
      if (holder->named != holder->id) parent.field = holder->named;
      json::object entry = {{"name", parent.name}, {"collection", holder->collection.at("name")}};
      if (!parent.field.empty()) entry["field"] = PointerTo("", parent.field);
      described.push_back(std::move(entry));
    }
    if (!described.empty()) model.collection.emplace("parents", std::move(described));
  }
}

std::vector<json::object> RbacFor(const std::string& group) {
  const std::string name = "provider-frugal-" + group;
  const auto rule = [&](json::array verbs) {
    return json::array(1, json::object{{"apiGroups", json::array(1, json::string(group))},
                                       {"resources", json::array(1, "*")},
                                       {"verbs", std::move(verbs)}});
  };
  const auto object = [](std::string_view kind, const std::string& object_name) {
    return json::object{{"apiVersion", "rbac.authorization.k8s.io/v1"},
                        {"kind", kind},
                        {"metadata", json::object{{"name", object_name}}}};
  };
  json::object own = object("ClusterRole", name);
  own["rules"] = rule({"get", "list", "watch", "patch", "update"});
  json::object binding = object("ClusterRoleBinding", name);
  binding["roleRef"] = json::object{
      {"apiGroup", "rbac.authorization.k8s.io"}, {"kind", "ClusterRole"}, {"name", name}};
  binding["subjects"] = json::array(1, json::object{{"kind", "ServiceAccount"},
                                                    {"namespace", "crossplane-system"},
                                                    {"name", "provider-frugal"}});
  // Crossplane composes only what it may write.
  json::object composer = object("ClusterRole", name + "-compose");
  Child(Child(composer, "metadata"), "labels")["rbac.crossplane.io/aggregate-to-crossplane"] =
      "true";
  composer["rules"] = rule(json::array(1, "*"));
  return {own, binding, composer};
}

json::object ConfigFor(const Document& document, const std::vector<Model>& models,
                       const sdk::Generation::Request& request) {
  json::object spec = {
      {"credentials", json::object{{"source", "Secret"},
                                   {"secretRef", json::object{{"namespace", "crossplane-system"},
                                                              {"name", request.group},
                                                              {"key", "credentials"}}}}},
      {"http", json::object{{"baseURL", request.base_url}}}};
  if (json::object auth = DescribeLogin(document);
      !auth.empty() && !request.overrides["config"]["auth"].present())
    spec["auth"] = std::move(auth);
  ApplyMergePatch(spec, request.overrides["config"].object());
  json::array& collections = spec["collections"].emplace_array();
  for (const Model& model : models) collections.push_back(model.collection);
  return {{"apiVersion", absl::StrCat(request.model["spec"]["group"].text(), "/v1alpha1")},
          {"kind", "ClusterProviderConfig"},
          {"metadata", json::object{{"name", request.group}}},
          {"spec", std::move(spec)}};
}

// The document's own prefix is added to a bare server.
absl::StatusOr<std::string> BaseUrl(JsonView root, std::string given) {
  const std::string_view server = root["servers"].first()["url"].text();
  if (given.empty())
    given = root["host"] ? absl::StrCat("https://", root["host"].text()) : std::string(server);
  absl::StatusOr<http::Url> url = http::Url::Parse(given);
  if (!url.ok() || absl::StrContains(given, '{'))
    return absl::InvalidArgumentError(
        "there is no usable address for the API; pass --base-url https://HOST");
  const absl::StatusOr<http::Url> own =
      http::Url::Resolve(url->Origin(), root["basePath"] ? root["basePath"].text() : server);
  if ((url->path.empty() || url->path == "/") && own.ok()) url->path = own->path;
  return std::string(absl::StripSuffix(url->Text(), "/"));
}

}  // namespace

absl::StatusOr<sdk::Generation> Generate(const sdk::Generation::Request& request) {
  ASSIGN_OR_RETURN(const Document document, Document::Read(request.document));
  RETURN_IF_ERROR(CheckOverrides(request.overrides));
  sdk::Generation::Request complete = request;
  ASSIGN_OR_RETURN(complete.base_url, BaseUrl(request.document, request.base_url));
  sdk::Generation generation;
  ASSIGN_OR_RETURN(const std::vector<Resource> resources,
                   FindResources(document, request.overrides, generation.left_out));
  std::vector<Model> models;
  for (const Resource& resource : resources) {
    absl::StatusOr<Model> model = ModelOf(document, resource, request.overrides);
    const absl::Status status =
        model.ok() ? Definition::Parse(model->collection).status() : model.status();
    if (status.ok()) {
      models.push_back(*std::move(model));
    } else if (resource.override) {
      return Prefix(resource.path, status);
    } else {
      generation.left_out.emplace_back(status.message(), resource.path);
    }
  }
  RETURN_IF_ERROR(Choose(request.kinds, models));
  if (!request.kinds.empty()) generation.left_out.clear();
  LinkParents(document, request.overrides, models);
  for (const Model& model : models) generation.objects.push_back(CrdOf(document, model, complete));
  std::ranges::move(RbacFor(request.group), std::back_inserter(generation.objects));
  generation.objects.push_back(ConfigFor(document, models, complete));
  for (const std::string& target : document.remote())
    generation.left_out.emplace_back(
        "a $ref leads outside the document, so what it describes takes any value", target);
  return generation;
}

}  // namespace frugal::collection::openapi
