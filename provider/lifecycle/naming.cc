#include "provider/lifecycle/naming.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "provider/lifecycle/binding.h"
#include "provider/schema/diff.h"
#include "provider/schema/references.h"

namespace frugal::lifecycle {
namespace {

// How a field is given: by its value, or else by what leads to it in whichever namespace.
std::string SourceOf(const schema::Field& field, JsonView parameters, bool by_reference) {
  const JsonView selector = parameters[field.selector_name()];
  const JsonView ref = parameters[field.ref_name()];
  if (by_reference && selector) return json::serialize(selector["matchLabels"].object());
  if (by_reference && ref) return absl::StrCat("@", ref["name"].text());
  const JsonView value = parameters[field.name];
  return value ? absl::AsciiStrToLower(json::serialize(value.Copy())) : "";
}

}  // namespace

std::string AccessName(const schema::Schema& schema, const json::object& fields,
                       std::string_view otherwise) {
  // Otherwise the identity fields only qualify a name that is given elsewhere, as a path does.
  const bool named_by_fields =
      schema.link || std::ranges::any_of(schema.parameters, [](const schema::Field& field) {
        return field.name == "name" ||
               (field.options->identity() && field.options->has_reference());
      });
  if (!named_by_fields) return std::string(otherwise);
  std::vector<std::string> parts;
  for (const schema::Field& field : schema.parameters) {
    if (field.options->identity() || field.name == "name") {
      parts.push_back(JsonView(fields)[field.name].id());
    }
  }
  if (std::ranges::all_of(parts, &std::string::empty)) return std::string(otherwise);
  return absl::StrJoin(parts, ":");
}

json::object NameFieldsOf(const schema::Schema& schema, const json::object& parameters) {
  json::object names;
  for (const schema::Field& field : schema.parameters) {
    const std::string_view value = JsonView(parameters)[field.name].text();
    if (field.options->name() && !value.empty()) names[field.name] = value;
  }
  return names;
}

json::object EditedFields(const schema::Schema& schema, const json::object& recorded,
                          const json::object& parameters) {
  json::object current = schema::IdentityOf(schema.parameters, parameters);
  ApplyMergePatch(current, NameFieldsOf(schema, parameters));
  json::object edited;
  for (const auto& [name, value] : recorded) {
    if (current.contains(name) && current.at(name) != value) edited[name] = value;
  }
  return edited;
}

std::optional<bool> NamesMatch(const schema::Schema& schema, const json::object& parameters,
                               const json::object& seen) {
  bool known = true;
  for (const schema::Field& field : schema.parameters) {
    const JsonView declared = JsonView(parameters)[field.name];
    if (!schema::IsNaming(field) || !declared) continue;
    const std::string_view observed = JsonView(seen)[field.name].text();
    if (observed.empty()) {
      known = false;
    } else if (field.options->ignore_case() ? !absl::EqualsIgnoreCase(declared.text(), observed)
                                            : declared.text() != observed) {
      return false;
    }
  }
  return known ? std::optional(true) : std::nullopt;
}

std::vector<size_t> IntentsOf(const schema::Schema& schema, JsonView object) {
  const json::object parameters = schema::ParametersOf(object["spec"]).merged;
  const JsonView metadata = object["metadata"];
  std::vector<size_t> intents;
  if (const std::string_view name = metadata["annotations"][kExternalName].text(); !name.empty()) {
    intents.push_back(absl::HashOf(kExternalName, absl::AsciiStrToLower(name)));
  }
  for (const bool by_reference : {false, true}) {
    std::vector<std::string> parts;
    if (schema.options->named_by_object()) parts.push_back(metadata["name"].id());
    for (const schema::Field& field : schema.parameters) {
      if (schema::IsNaming(field)) parts.push_back(SourceOf(field, parameters, by_reference));
    }
    const size_t intent = absl::HashOf(parts);
    if (!std::ranges::all_of(parts, &std::string::empty) &&
        !absl::c_linear_search(intents, intent)) {
      intents.push_back(intent);
    }
  }
  return intents;
}

}  // namespace frugal::lifecycle
