#include "provider/backends/collection/openapi/document.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "provider/http/url.h"
#include "re2/re2.h"

namespace frugal::collection::openapi {
namespace {

constexpr int kLongestChain = 32;
// How many schemas one level may be merged from. It ends cycles, and bounds the work.
constexpr int kMostMerged = 200;
constexpr LazyRE2 kParameter = {R"(\{([^{}]*)\})"};

std::string ShapeOf(std::string_view path) {
  std::string shape(absl::StripSuffix(path, "/"));
  RE2::GlobalReplace(&shape, *kParameter, "{}");
  return shape;
}

JsonView SchemaIn(JsonView content, std::string_view type) {
  for (const auto& media : content.object()) {
    if (absl::StrContains(media.key(), type)) return JsonView(media.value())["schema"];
  }
  return {};
}

// `required` is whether the whole needs what this part needs.
void Merge(json::object& whole, const json::object& part, bool required) {
  for (const auto& [key, value] : part) {
    if (key == "properties") {
      for (const auto& property : JsonView(value).object())
        Child(whole, key).emplace(property.key(), property.value());
    } else if (key == "required" && required) {
      json::array all = JsonView(whole)[key].array();
      all.insert(all.end(), JsonView(value).array().begin(), JsonView(value).array().end());
      whole[key] = std::move(all);
    } else if (required || key == "description" || key == "readOnly" || key == "writeOnly") {
      whole.emplace(key, value);
    }
  }
}

}  // namespace

std::vector<std::string> ParametersIn(std::string_view path) {
  std::vector<std::string> names;
  for (std::string name; RE2::FindAndConsume(&path, *kParameter, &name);) names.push_back(name);
  return names;
}

absl::StatusOr<Document> Document::Read(JsonView root) {
  if (!root["swagger"] && !root["openapi"]) {
    return absl::InvalidArgumentError(
        "it has neither `swagger` nor `openapi` at its top; give a Swagger 2.0 or OpenAPI 3 "
        "document");
  }
  if (root["paths"].object().empty())
    return absl::InvalidArgumentError("it has no paths; give the whole document, in one file");
  return Document(root);
}

Document::Document(JsonView root) : root_(root) {
  for (const auto& path : paths()) by_shape_.try_emplace(ShapeOf(path.key()), path.key());
}

std::string Document::Find(std::string_view path) const {
  if (paths().contains(path)) return std::string(path);
  const auto found = by_shape_.find(ShapeOf(path));
  return found == by_shape_.end() ? "" : found->second;
}

Call Document::CallOf(std::string_view path,
                      std::initializer_list<std::string_view> methods) const {
  const JsonView item = Resolve(root_["paths"][Find(path)]);
  const auto* const method = std::ranges::find_if(methods, [&](std::string_view name) {
    return item[absl::AsciiStrToLower(name)].is_object();
  });
  if (method == methods.end()) return {};
  const JsonView operation = item[absl::AsciiStrToLower(*method)];
  Call call{std::string(*method), Find(path),
            (operation["summary"] ? operation["summary"] : operation["description"]).id()};
  for (const JsonView holder : {operation, item}) {
    for (const JsonView each : holder["parameters"].array()) {
      const JsonView parameter = Resolve(each);
      const std::string_view place = parameter["in"].text();
      if (place == "query") call.query.push_back(parameter);
      if (place == "body") call.request = parameter["schema"];
      call.takes_other = call.takes_other || place == "formData";
    }
  }
  if (const JsonView content = Resolve(operation["requestBody"])["content"]) {
    call.request = SchemaIn(content, "json");
    call.takes_form = !call.request && SchemaIn(content, "x-www-form-urlencoded");
    if (call.takes_form) call.request = SchemaIn(content, "x-www-form-urlencoded");
    call.takes_other = !call.request;
  }
  for (const std::string_view status : {"200", "201", "202", "2XX", "default"}) {
    const JsonView reply = Resolve(operation["responses"][status]);
    if (!reply) continue;
    call.reply = reply["schema"] ? reply["schema"] : SchemaIn(reply["content"], "json");
    call.links = reply["headers"]["Link"] || reply["headers"]["link"];
    break;
  }
  return call;
}

JsonView Document::Resolve(JsonView value) const {
  for (int step = 0; step < kLongestChain; ++step) {
    std::string_view target = value["$ref"].text();
    if (target.empty()) return value;
    if (!absl::ConsumePrefix(&target, "#")) {
      remote_.emplace(target);
      break;
    }
    value =
        root_.At(absl::StrContains(target, '%')
                     ? http::Url{.query = absl::StrCat("p=", target)}.Parameter("p").value_or("")
                     : std::string(target));
  }
  return {};
}

std::string_view Document::NameOf(JsonView schema) {
  const std::string_view target = schema["$ref"].text();
  return target.substr(target.rfind('/') + 1);
}

json::object Document::Flat(JsonView schema) const {
  int budget = kMostMerged;
  return Flatten(schema, budget);
}

json::object Document::Flatten(JsonView schema, int& budget) const {
  if (--budget < 0) return {};
  json::object flat = schema.object();
  for (const std::string_view word : {"$ref", "allOf", "oneOf", "anyOf", "example", "examples"})
    flat.erase(word);
  // What stands beside a reference outranks what that leads to.
  if (schema["$ref"]) Merge(flat, Flatten(Resolve(schema), budget), /*required=*/true);
  for (const JsonView part : schema["allOf"].array())
    Merge(flat, Flatten(part, budget), /*required=*/true);

  std::vector<json::object> choices;
  for (const std::string_view word : {"oneOf", "anyOf"}) {
    for (const JsonView choice : schema[word].array()) {
      if (Resolve(choice)["type"].text() != "null") choices.push_back(Flatten(choice, budget));
    }
  }
  std::set<std::string> types;
  for (const JsonView type : schema["type"].array()) types.insert(type.id());
  types.erase("null");
  if (schema["type"].is_array()) flat.erase("type");
  for (const json::object& choice : choices) {
    types.insert(JsonView(choice)["type"].id());
    Merge(flat, choice, /*required=*/choices.size() == 1);
  }
  if (types.size() == 1 && !types.begin()->empty()) flat.emplace("type", *types.begin());
  if (types.size() > 1 && !JsonView(flat)["type"]) flat.erase("properties");
  if (flat.contains("properties")) flat.emplace("type", "object");
  return flat;
}

}  // namespace frugal::collection::openapi
