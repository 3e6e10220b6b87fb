#include "provider/backends/collection/kinds/declaration.h"

#include <algorithm>

#include "provider/base/json_values.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

absl::StatusOr<json::object> WithSecrets(JsonView fields, const SecretValues& secrets) {
  json::value all = fields.object();
  for (const auto& [pointer, value] : secrets) {
    RETURN_IF_ERROR(Put(all, pointer, json::string(value)));
  }
  return std::move(all.as_object());
}

// Unlike a merge patch, a null in `declared` removes nothing.
void LayOver(json::value& target, const json::value& declared) {
  if (!declared.is_object() || !target.is_object()) {
    target = declared;
    return;
  }
  for (const auto& [key, value] : declared.as_object()) {
    if (!value.is_null()) LayOver(target.as_object()[key], value);
  }
}

}  // namespace

Declaration::Declaration(const json::object& parameters)
    : parameters_(parameters),
      unreadable_(Strings(parameters_["writeOnly"])),
      subset_(Strings(parameters_["sets"])) {
  for (const JsonView secret : parameters_["secretFields"].array()) {
    unreadable_.emplace_back(secret["field"].text());
  }
}

json::value Declaration::Readable(JsonView fields) const {
  json::value readable = fields.object();
  for (const std::string& pointer : unreadable_) Erase(readable, pointer);
  return readable;
}

bool Declaration::Matches(JsonView fields, JsonView item) const {
  return subset_.Holds(Readable(fields), item);
}

bool Declaration::NeedsMoreThan(JsonView item) const {
  const auto lacks = [&](JsonView pointer) { return !item.At(pointer.text()).present(); };
  return schema::LacksFields(Readable(fields()), item) ||
         std::ranges::any_of(parameters_["show"].array(), lacks) ||
         std::ranges::any_of(parameters_["connectionDetails"].array(), [&](JsonView detail) {
           return !detail["onlyOnCreate"].flag() && lacks(detail["field"]);
         });
}

json::value Declaration::Shown(JsonView item) const {
  json::value open = Readable(item);
  for (const JsonView detail : parameters_["connectionDetails"].array()) {
    Erase(open, detail["field"].text());
  }
  json::value shown = subset_.Project(Readable(fields()), open);
  for (const std::string& pointer : Strings(parameters_["show"])) {
    // A later element of a list that is not shown itself has no place.
    if (const JsonView value = JsonView(open).At(pointer)) {
      Put(shown, pointer, value.Copy()).IgnoreError();
    }
  }
  return shown;
}

bool Declaration::SendsUndeclared(Definition::Send send) const {
  return send == Definition::Send::kWhole ||
         std::ranges::any_of(fields().object(),
                             [](const auto& field) { return field.value().is_object(); }) ||
         std::ranges::any_of(unreadable_,
                             [](std::string_view pointer) { return pointer.rfind('/') > 0; });
}

sdk::ConnectionDetails Declaration::DetailsOf(JsonView item, bool created) const {
  sdk::ConnectionDetails details;
  for (const JsonView detail : parameters_["connectionDetails"].array()) {
    const JsonView value = item.At(detail["field"].text());
    std::optional<std::string>& text = details[detail["name"].id()];
    if (value && detail["onlyOnCreate"].flag() == created) text = AsText(value);
  }
  return details;
}

std::string Declaration::UnreadableDigest(const SecretValues& secrets,
                                          std::string_view salt) const {
  // What is write-only is what Readable takes away, and a merge patch puts just that back.
  std::string text(salt);
  text += CanonicalText(MakeMergePatch(Readable(fields()).as_object(), fields().object()));
  for (const auto& [pointer, value] : secrets) text += CanonicalText(json::value{pointer, value});
  return Digest(text, 12);
}

json::value Declaration::Unchanged(JsonView item) const {
  const json::value readable = Readable(fields());
  json::value unchanged = fields().object();
  for (const auto& [key, value] : readable.as_object()) {
    if (subset_.Holds(value, item[key], PointerTo("", key))) continue;
    LayOver(unchanged.as_object()[key], subset_.Project(value, item[key]));
  }
  return unchanged;
}

absl::StatusOr<json::value> Declaration::CreateBody(const SecretValues& secrets) const {
  return WithSecrets(fields(), secrets);
}

absl::StatusOr<json::value> Declaration::UpdateBody(Definition::Send send, JsonView fields,
                                                    JsonView item, const SecretValues& secrets,
                                                    bool resend) const {
  ASSIGN_OR_RETURN(const json::object declared, WithSecrets(fields, secrets));
  const json::value readable = Readable(fields);
  json::object body = send == Definition::Send::kWhole ? item.object() : json::object();
  for (const auto& [key, value] : declared) {
    const JsonView comparable = JsonView(readable)[key];
    const bool unreadable = comparable.Copy() != value;
    const bool changed =
        !subset_.Holds(comparable, item[key], PointerTo("", key)) || (resend && unreadable);
    if (value.is_null() || (send == Definition::Send::kChanged && !changed)) continue;
    // Many APIs replace a nested object whole, which would lose what nobody declared in it.
    json::value& sent = body[key] = item[key].Copy();
    LayOver(sent, value);
  }
  return body;
}

}  // namespace frugal::collection
