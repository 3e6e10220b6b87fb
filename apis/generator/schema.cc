#include "apis/generator/schema.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "re2/re2.h"

namespace frugal::generator {
namespace {

constexpr std::string_view kPolicy = R"({
  "description": "How the reference is resolved.",
  "type": "object",
  "properties": {
    "resolution": {
      "description": "Optional forgives a target that is missing.",
      "type": "string", "enum": ["Required", "Optional"], "default": "Required"},
    "resolve": {
      "description": "Always follows the target even once the field has a value.",
      "type": "string", "enum": ["Always", "IfNotPresent"]}}})";

constexpr std::string_view kRef = R"({
  "type": "object",
  "required": ["name"],
  "properties": {
    "name": {"description": "The object's name.", "type": "string", "minLength": 1}}})";

constexpr std::string_view kSelector = R"({
  "type": "object",
  "properties": {
    "matchLabels": {
      "description": "Labels that the object must have.",
      "type": "object", "additionalProperties": {"type": "string"}},
    "matchControllerRef": {
      "description": "Matches only objects with the same controller as this one.",
      "type": "boolean"}}})";

void Append(json::object& schema, std::string_view key, json::value element) {
  schema.emplace(key, json::array()).first->value().as_array().push_back(std::move(element));
}

// Kubernetes escapes a property whose name is a CEL keyword.
std::string Member(std::string_view parent, std::string_view name) {
  static const LazyRE2 kKeyword = {
      "as|break|const|continue|else|false|for|function|if|import|in|let|loop|namespace|null|"
      "package|return|true|var|void|while"};
  const char* escape = RE2::FullMatch(name, *kKeyword) ? "__" : "";
  return absl::StrCat(parent, ".", escape, name, escape);
}

json::object Described(std::string_view description, const json::object& schema) {
  json::object described;
  if (!description.empty()) described["description"] = description;
  described.insert(schema.begin(), schema.end());
  return described;
}

json::object TargetSchema(std::string_view base) {
  json::object schema = json::parse(base).as_object();
  json::object& properties = schema["properties"].as_object();
  properties["namespace"] = {{"description", "Where to look. The default is this namespace."},
                             {"type", "string"}};
  properties["policy"] = json::parse(kPolicy);
  return schema;
}

void AddReferenceSiblings(const Field& field, json::object& properties) {
  const bool list = field.shape == Shape::kList;
  const std::string target =
      absl::StrCat(" the ", field.options.reference().kind(),
                   list ? " objects that give `" : " that gives `", field.name, "`.");
  json::object ref = TargetSchema(kRef);
  if (list) ref = json::object{{"type", "array"}, {"items", ref}};
  properties[field.ref_name()] = Described("Names" + target, ref);
  properties[field.selector_name()] = Described("Selects" + target, TargetSchema(kSelector));
}

void Require(const Field& field, json::object& parent) {
  if (field.options.has_reference()) {
    AddRule(parent, IsGiven("self", field), MissingMessage("", field));
  } else {
    Append(parent, "required", json::string(field.name));
  }
}

// The rule is on the parent, or the field could be removed and then set to something else.
void Freeze(const Field& field, json::object& parent) {
  const bool fold = field.options.ignore_case() && field.shape == Shape::kSingle;
  AddRule(parent,
          absl::StrFormat("!has(%1$s) || has(%2$s) && %2$s%3$s == %1$s%3$s",
                          Member("oldSelf", field.name), Member("self", field.name),
                          fold ? ".lowerAscii()" : ""),
          field.name + " cannot change once it is set; create another object instead");
}

json::object ObjectSchema(const Field& object, Section section) {
  json::object schema = {{"type", "object"}};
  json::object properties;
  for (const Field& field : object.fields) {
    if (section == Section::kObserved ? !field.observed() : field.options.output_only()) continue;
    properties[field.name] = Schema(field, section);
    if (section == Section::kObserved) continue;
    if (field.options.has_reference()) AddReferenceSiblings(field, properties);
    if (section != Section::kDesired) continue;
    if (field.options.required()) Require(field, schema);
    if (field.options.immutable()) Freeze(field, schema);
  }
  if (section == Section::kDesired) {
    for (const options::v1::Rule& rule : object.rules) AddRule(schema, rule.cel(), rule.message());
  }
  if (!properties.empty()) schema["properties"] = std::move(properties);
  return schema;
}

json::object TypeSchema(const Field& field, Section section) {
  switch (field.type) {
    case Type::kString:
      return {{"type", "string"}};
    case Type::kBoolean:
      return {{"type", "boolean"}};
    case Type::kInteger:
      return {{"type", "integer"}, {"format", field.format}};
    case Type::kNumber:
      return {{"type", "number"}};
    case Type::kObject:
      return ObjectSchema(field, section);
    case Type::kSecretKey:  // Half a selector means nothing, even in `initProvider`.
      return ObjectSchema(field, Section::kDesired);
    case Type::kFreeObject:
      return {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
    case Type::kAny:
      return {{"x-kubernetes-preserve-unknown-fields", true}};
  }
}

void AddValueChecks(const options::v1::Field& options, json::object& schema) {
  for (const std::string& value : options.values()) Append(schema, "enum", json::string(value));
  if (!options.pattern().empty()) schema["pattern"] = options.pattern();
  if (options.has_minimum()) schema["minimum"] = options.minimum();
  if (options.has_maximum()) schema["maximum"] = options.maximum();
  if (options.has_max_length()) schema["maxLength"] = options.max_length();
}

}  // namespace

json::object Schema(const Field& field, Section section) {
  const bool checked = section != Section::kObserved;
  json::object schema = TypeSchema(field, section);
  if (checked) AddValueChecks(field.options, schema);
  if (field.shape != Shape::kSingle) {
    const bool list = field.shape == Shape::kList;
    schema = json::object{{"type", list ? "array" : "object"},
                          {list ? "items" : "additionalProperties", schema}};
    if (checked && field.options.has_max_items()) {
      schema[list ? "maxItems" : "maxProperties"] = field.options.max_items();
    }
  }
  return Described(field.description, schema);
}

std::string IsGiven(std::string_view parent, const Field& field) {
  std::string cel = absl::StrFormat("has(%s)", Member(parent, field.name));
  if (field.options.has_reference()) {
    absl::StrAppendFormat(&cel, " || has(%s) || has(%s)", Member(parent, field.ref_name()),
                          Member(parent, field.selector_name()));
  }
  return cel;
}

std::string MissingMessage(std::string_view prefix, const Field& field) {
  std::string message = absl::StrCat(prefix, field.name, " is required");
  if (field.options.has_reference()) {
    absl::StrAppend(&message, "; set it, ", field.ref_name(), " or ", field.selector_name());
  }
  return message;
}

void AddRule(json::object& schema, std::string_view cel, std::string_view message) {
  Append(schema, "x-kubernetes-validations", {{"rule", cel}, {"message", message}});
}

}  // namespace frugal::generator
