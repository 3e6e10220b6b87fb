#include "provider/cli/import/import_fields.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace frugal::cli {
namespace {

bool IsSecret(const schema::Field& field) { return field.name.ends_with("SecretRef"); }

// An environment's name means something only within its repository.
std::string Handle(std::string_view kind, std::string_view field, std::string_view value,
                   std::string_view repository) {
  return absl::StrCat(kind, " ", field, " ", value, " ", kind == "Environment" ? repository : "");
}

// One member a line, so that a change to a document makes a small diff.
std::string Indented(const json::value& value, const std::string& margin) {
  const std::string inner = margin + "  ";
  std::vector<std::string> lines;
  for (const json::value& element : JsonView(value).array())
    lines.push_back(inner + Indented(element, inner));
  for (const auto& [key, member] : JsonView(value).object())
    lines.push_back(absl::StrCat(inner, json::serialize(key), ": ", Indented(member, inner)));
  if (lines.empty()) return json::serialize(value);
  return absl::StrCat(value.is_array() ? "[\n" : "{\n", absl::StrJoin(lines, ",\n"), "\n", margin,
                      value.is_array() ? "]" : "}");
}

}  // namespace

json::object SettableFields(const schema::Fields& fields, JsonView observed,
                            std::set<std::string>& secret) {
  json::object settable;
  for (const schema::Field& field : fields) {
    if (IsSecret(field)) secret.insert(field.name);
    json::value value = observed[field.name].Copy();
    // Where it lies is not observed, but is known.
    const bool places = std::ranges::any_of(field.children, [](const schema::Field& child) {
      return child.options->reference().parent();
    });
    if ((!field.observable && !places) || field.options->output_only() || value.is_null()) continue;
    if (field.type == schema::Field::Type::kMessage) {
      if (value.is_object()) value = SettableFields(field.children, value, secret);
      if (json::array* const list = value.if_array()) {
        for (json::value& element : *list)
          element = SettableFields(field.children, element, secret);
      }
      if (std::ranges::any_of(field.children, [](const schema::Field& child) {
            return IsSecret(child) && child.options->required();
          })) {
        continue;
      }
    }
    if (const std::string_view how = field.options->compare(); how == "policy" || how == "trust") {
      const absl::StatusOr<json::object> document = ParseJsonObject(JsonView(value).text());
      if (document.ok()) value = Indented(*document, "") + "\n";
    }
    const bool empty = value == "" || value == json::array() || value == json::object();
    if (json::serialize(value) == field.options->usual()) continue;
    // Left out, an empty field that gives access would not be kept empty.
    const bool guards = value == "" && field.options->access() && field.options->has_reference();
    if (!empty || guards || field.options->required()) settable[field.name] = std::move(value);
  }
  return settable;
}

std::string_view FindUnreadList(const schema::Fields& fields, JsonView observed) {
  for (const schema::Field& field : fields) {
    const JsonView value = observed[field.name];
    if (field.options->absent_is_empty() && !value.present()) return field.name;
    for (const JsonView block : value.array()) {
      if (const std::string_view name = FindUnreadList(field.children, block); !name.empty())
        return name;
    }
  }
  return "";
}

void ReferenceIndex::Add(std::string_view kind, std::string_view name, const json::object& shown) {
  const std::string_view repository = JsonView(shown)["repository"].text();
  for (const auto& [field, value] : shown) {
    const std::string text = JsonView(value).id();
    if (text.empty()) continue;
    // A value that two objects have refers to neither.
    const auto [known, is_new] = names_.emplace(Handle(kind, field, text, repository), name);
    if (!is_new && known->second != name && absl::StrContains(kind, '.')) known->second.clear();
  }
}

std::optional<json::value> ReferenceIndex::ReferenceTo(const options::v1::Reference& reference,
                                                       JsonView value,
                                                       std::string_view repository) const {
  if (value.is_array()) {
    json::array refs;
    for (const JsonView element : value.array()) {
      std::optional<json::value> ref = ReferenceTo(reference, element, repository);
      if (!ref) return std::nullopt;
      refs.push_back(*std::move(ref));
    }
    return json::value(std::move(refs));
  }
  const auto found =
      names_.find(Handle(reference.kind(), reference.from().empty() ? "id" : reference.from(),
                         value.id(), repository));
  if (found == names_.end() || found->second.empty() || !reference.pointer_in().empty())
    return std::nullopt;
  return json::value(json::object{{"name", found->second}});
}

json::object ReferenceIndex::Convert(const schema::Fields& fields, const json::object& values,
                                     std::string_view repository) const {
  // A bypass actor's ID may be that of a role or an App, which a team can share.
  const JsonView actor_type = JsonView(values)["actorType"];
  json::object converted;
  for (const auto& [name, value] : values) {
    const schema::Field& field = *schema::FindField(fields, name);
    const options::v1::Reference& reference = field.options->reference();
    if (field.options->has_reference() && (!actor_type || actor_type.text() == reference.kind())) {
      if (std::optional<json::value> ref = ReferenceTo(reference, value, repository)) {
        converted[field.ref_name()] = *std::move(ref);
        continue;
      }
    }
    json::value& kept = converted[name] = value;
    if (field.type != schema::Field::Type::kMessage) continue;
    if (kept.is_object()) kept = Convert(field.children, kept.get_object(), repository);
    if (json::array* const list = kept.if_array()) {
      for (json::value& element : *list) {
        element = Convert(field.children, element.as_object(), repository);
      }
    }
  }
  return converted;
}

json::object ReferenceIndex::WithReferences(const schema::Fields& fields,
                                            const json::object& parameters) const {
  return Convert(fields, parameters, JsonView(parameters)["repository"].text());
}

}  // namespace frugal::cli
