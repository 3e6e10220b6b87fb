#include "provider/cli/manifests/validator.h"

#include <algorithm>
#include <array>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "provider/cli/manifests/crds.h"
#include "provider/cli/manifests/suggest.h"
#include "re2/re2.h"

namespace frugal::cli {
namespace {

// What the API server checks in every object's metadata, which no CRD spells out.
constexpr std::string_view kMetadata = R"({
  "type": "object",
  "required": ["name"],
  "properties": {
    "name": {"type": "string", "maxLength": 253,
             "pattern": "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"},
    "namespace": {"type": "string", "maxLength": 63, "pattern": "^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$"},
    "labels": {"type": "object", "additionalProperties": {"type": "string", "maxLength": 63}},
    "annotations": {"type": "object", "additionalProperties": {"type": "string"}},
    "creationTimestamp": {}, "deletionGracePeriodSeconds": {}, "deletionTimestamp": {},
    "finalizers": {}, "generateName": {}, "generation": {}, "managedFields": {},
    "ownerReferences": {}, "resourceVersion": {}, "selfLink": {}, "uid": {}}})";

std::string_view TypeOf(const json::value& value) {
  if (value.is_object()) return "object";
  if (value.is_array()) return "array";
  if (value.is_string()) return "string";
  if (value.is_bool()) return "boolean";
  if (value.is_null()) return "null";
  return value.is_double() ? "number" : "integer";
}

std::string_view InWords(std::string_view type) {
  if (type == "object") return "a map";
  if (type == "array") return "a list";
  if (type == "string") return "text";
  if (type == "boolean") return "true or false";
  if (type == "null") return "empty";
  return type == "integer" ? "a whole number" : "a number";
}

template <typename Map>
std::vector<std::string_view> KeysOf(const Map& map) {
  std::vector<std::string_view> keys;
  for (const auto& [key, value] : map) keys.emplace_back(key);
  return keys;
}

json::object SchemaIn(JsonView crd) {
  json::object schema = crd.At("/spec/versions/0/schema/openAPIV3Schema").object();
  json::object& properties = Child(schema, "properties");
  properties["metadata"] = json::parse(kMetadata);
  properties["status"] = json::object();
  json::array required = JsonView(schema)["required"].array();
  required.emplace_back("metadata");
  schema["required"] = std::move(required);
  return schema;
}

}  // namespace

std::vector<Violation> MissingParameters(const schema::Schema& schema,
                                         const lifecycle::Policies& policies, JsonView spec,
                                         const LineTree& place) {
  std::vector<Violation> missing;
  if (!policies.create && !policies.update) return missing;
  for (const schema::Field& field : schema.parameters) {
    const auto given = [&](JsonView part) {
      return part[field.name].present() || part[field.ref_name()].present() ||
             part[field.selector_name()].present();
    };
    if (field.options->required() && !given(spec["forProvider"]) && !given(spec["initProvider"])) {
      missing.push_back(
          {"spec.forProvider." + field.name, place["forProvider"].line, "is required"});
    }
  }
  return missing;
}

class Validator::Walk {
 public:
  explicit Walk(Validator& validator) : validator_(validator) {}

  void Value(JsonView schema, json::value& value, const std::string& path, const LineTree& place) {
    const std::string_view wanted = schema["type"].text();
    const std::string_view type = TypeOf(value);
    if (wanted.empty() || (schema["x-kubernetes-preserve-unknown-fields"] && type == wanted))
      return;
    std::string problem;
    if (type != wanted && !(wanted == "number" && type == "integer")) {
      problem =
          absl::StrCat("must be ", InWords(wanted), ", but is ", InWords(type),
                       wanted == "string" && value.is_primitive() ? "; put it in quotes" : "");
    } else if (value.is_object()) {
      Object(schema, value.get_object(), path + ".", place);
    } else if (json::array* const list = value.if_array()) {
      for (size_t i = 0; i < list->size(); ++i) {
        Value(schema["items"], (*list)[i], absl::StrCat(path, "[", i, "]"), place[i]);
      }
      problem = Bound(schema, "maxItems", std::ssize(*list), " items");
    } else if (value.is_string()) {
      problem = Text(schema, value.get_string());
    } else if (value.is_int64()) {
      const std::optional<int64_t> least = schema["minimum"].integer();
      problem = least && value.get_int64() < *least
                    ? absl::StrCat("must be at least ", *least)
                    : Bound(schema, "maximum", value.get_int64(), "");
    }
    if (!problem.empty()) violations.push_back({path, place.line, std::move(problem)});
  }

  void Object(JsonView schema, json::object& object, const std::string& prefix,
              const LineTree& place) {
    std::vector<std::string> unwanted;
    for (auto& member : object) {
      const std::string_view name = member.key();
      const JsonView known = schema["properties"][name];
      const JsonView child = known ? known : schema["additionalProperties"];
      const std::string path = absl::StrCat(prefix, name);
      if (!child) {
        violations.push_back(
            {path, place[name].line,
             "no such field" + DidYouMean(name, KeysOf(schema["properties"].object())),
             /*unknown_field=*/true});
      }
      if (!child || member.value().is_null()) {
        unwanted.emplace_back(name);
      } else {
        Value(child, member.value(), path, place[name]);
      }
    }
    for (const std::string& name : unwanted) object.stable_erase(name);
    for (const JsonView name : schema["required"].array()) {
      if (object.contains(name.text()) || schema["properties"][name.text()]["default"]) continue;
      violations.push_back({absl::StrCat(prefix, name.text()), place.line, "is required"});
    }
  }

  std::vector<Violation> violations;

 private:
  static std::string Bound(JsonView schema, std::string_view name, int64_t actual,
                           std::string_view unit) {
    const std::optional<int64_t> most = schema[name].integer();
    return most && actual > *most ? absl::StrCat("must be at most ", *most, unit) : "";
  }

  std::string Text(JsonView schema, std::string_view text) {
    std::vector<std::string_view> values;
    for (const JsonView value : schema["enum"].array()) values.push_back(value.text());
    if (!values.empty() && std::ranges::find(values, text) == values.end()) {
      return absl::StrCat("must be one of ", absl::StrJoin(values, ", "), DidYouMean(text, values));
    }
    const std::string_view pattern = schema["pattern"].text();
    if (!pattern.empty() && !RE2::PartialMatch(text, validator_.Pattern(pattern))) {
      return absl::StrCat("must match ", pattern);
    }
    if (text.empty() && schema["minLength"]) return "must not be empty";
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    return Bound(schema, "maxLength", std::ranges::count_if(text, starts_character), " characters");
  }

  Validator& validator_;
};

Validator::Validator() {
  // Parsing them all would take longer than most commands do.
  static const LazyRE2 kType = {R"((?ms)^  group: (\S+)$.*?^    kind: (\S+)$.*?- name: (\S+)$)"};
  for (const std::string_view text : CrdTexts()) {
    std::string group;
    std::string kind;
    std::string version;
    CHECK(RE2::PartialMatch(text, *kType, &group, &kind, &version));
    definitions_[absl::StrCat(group, "/", version)][kind].text = text;
  }
}

Validator::~Validator() = default;

const RE2& Validator::Pattern(std::string_view pattern) {
  std::unique_ptr<RE2>& compiled = patterns_[pattern];
  if (compiled == nullptr) compiled = std::make_unique<RE2>(pattern);
  return *compiled;
}

bool Validator::Defines(std::string_view api_version, std::string_view kind) const {
  const auto group = definitions_.find(api_version);
  return group != definitions_.end() && group->second.contains(kind);
}

json::value Validator::CrdOf(std::string_view api_version, std::string_view kind) const {
  return ReadDocuments(definitions_.find(api_version)->second.find(kind)->second.text)
      .value()
      .front()
      .value;
}

void Validator::Add(JsonView crd) {
  const JsonView spec = crd["spec"];
  definitions_[absl::StrCat(spec["group"].text(), "/", spec["versions"].first()["name"].text())]
              [spec["names"]["kind"].id()]
                  .schema = SchemaIn(crd);
}

Violation Validator::UnknownType(JsonView object, const LineTree& place) const {
  const std::string_view api_version = object["apiVersion"].text();
  const auto group = definitions_.find(api_version);
  if (group == definitions_.end()) {
    return {"apiVersion", place["apiVersion"].line,
            "no such API" + DidYouMean(api_version, KeysOf(definitions_))};
  }
  return {"kind", place["kind"].line,
          "no such kind" + DidYouMean(object["kind"].text(), KeysOf(group->second))};
}

std::vector<Violation> Validator::Check(json::object& object, const LineTree& place) {
  const std::string_view api_version = JsonView(object)["apiVersion"].text();
  const std::string_view kind = JsonView(object)["kind"].text();
  if (!Defines(api_version, kind)) return {UnknownType(object, place)};
  Definition& definition = definitions_.find(api_version)->second.find(kind)->second;
  if (definition.schema.is_null()) definition.schema = SchemaIn(CrdOf(api_version, kind));
  Walk walk(*this);
  walk.Object(definition.schema, object, "", place);
  return std::move(walk.violations);
}

}  // namespace frugal::cli
