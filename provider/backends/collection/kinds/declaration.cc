#include "provider/backends/collection/kinds/declaration.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/strip.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

// Kubernetes stores 1.5 MiB for a whole object.
constexpr size_t kLargestShown = size_t{256} << 10;

absl::StatusOr<json::object> WithSecrets(JsonView fields, const SecretValues& secrets) {
  json::value all = fields.object();
  for (const auto& [pointer, value] : secrets) {
    RETURN_IF_ERROR(Put(all, pointer, json::string(value)));
  }
  return std::move(all.as_object());
}

std::vector<std::string> Both(JsonView own, std::vector<std::string> collections) {
  std::ranges::move(Strings(own), std::back_inserter(collections));
  return collections;
}

}  // namespace

bool IsWithin(std::string_view pointer, std::string_view outer) {
  return absl::ConsumePrefix(&pointer, outer) && (pointer.empty() || pointer.starts_with('/'));
}

Declaration::Declaration(const json::object& parameters, const Definition& collection)
    : parameters_(parameters),
      collection_(collection),
      fields_(FieldsOf(parameters)),
      nulls_(Strings(parameters_["nulls"])),
      exact_(Both(parameters_["exact"], collection.exact)),
      subset_(Both(parameters_["sets"], collection.sets)),
      unreadable_(Strings(parameters_["writeOnly"])) {
  std::ranges::copy_if(collection.write_only, std::back_inserter(unreadable_),
                       [&](const std::string& pointer) {
                         return fields().At(pointer.substr(0, pointer.find("/*"))).present();
                       });
  for (const JsonView secret : parameters_["secretFields"].array())
    unreadable_.emplace_back(secret["field"].text());
}

json::object Declaration::FieldsOf(JsonView parameters) {
  json::value fields = parameters["fields"].object();
  for (const JsonView reference : parameters["references"].array()) {
    const JsonView value = reference["value"];
    if (value)
      Put(fields, reference["field"].text(),
          reference["asText"].flag() ? json::string(AsText(value)) : value.Copy())
          .IgnoreError();
  }
  for (const JsonView pointer : parameters["nulls"].array())
    Put(fields, pointer.text(), nullptr).IgnoreError();
  return std::move(fields.as_object());
}

json::value Declaration::Readable(JsonView fields) const {
  json::value readable = fields.object();
  for (const std::string& pointer : unreadable_) Erase(readable, pointer);
  return readable;
}

json::value Declaration::Open(JsonView item) const {
  json::value open = Readable(item);
  for (const JsonView detail : parameters_["connectionDetails"].array())
    Erase(open, detail["field"].text());
  return open;
}

void Declaration::AddDifferences(JsonView declared, JsonView observed, const std::string& at,
                                 std::vector<schema::Difference>& differences) const {
  if (!declared.is_object() || (observed && !observed.is_object())) {
    const bool holds =
        absl::c_linear_search(nulls_, at) ? !observed : subset_.Holds(declared, observed, at);
    if (!holds) differences.push_back({at, nullptr, declared.Copy()});
    return;
  }
  for (const auto& [key, value] : declared.object())
    AddDifferences(value, observed[key], PointerTo(at, key), differences);
  if (!absl::c_linear_search(exact_, at)) return;
  for (const auto& [key, value] : observed.object()) {
    const std::string pointer = PointerTo(at, key);
    const bool sent = std::ranges::any_of(
        unreadable_, [&](const std::string& each) { return IsWithin(each, pointer); });
    // Nobody has declared its value, which may be a secret.
    if (!declared[key].present() && !value.is_null() && !sent)
      differences.push_back({pointer, "(undeclared)", nullptr});
  }
}

std::vector<schema::Difference> Declaration::Differences(JsonView fields, JsonView item) const {
  std::vector<schema::Difference> differences;
  AddDifferences(Readable(fields), item, "", differences);
  if (differences.empty()) return differences;
  const json::value open = Open(item);
  for (schema::Difference& each : differences) {
    if (each.observed.is_null())
      each.observed = subset_.Project(each.declared, JsonView(open).At(each.path), each.path);
  }
  return differences;
}

bool Declaration::NeedsMoreThan(JsonView item) const {
  // A list may blank a field that `get` gives.
  const auto lacks = [&](JsonView pointer) {
    return item.At(pointer.text()).Copy() == "" || !item.At(pointer.text());
  };
  const bool bare =
      item.object().size() <= collection_.id_fields.size() && fields_.size() > item.object().size();
  return collection_.summary || bare || schema::LacksFields(Readable(fields()), item) ||
         std::ranges::any_of(Differences(fields(), item),
                             [](const schema::Difference& each) {
                               return each.observed == "" || each.observed.is_null();
                             }) ||
         std::ranges::any_of(parameters_["show"].array(), lacks) ||
         std::ranges::any_of(parameters_["connectionDetails"].array(), [&](JsonView detail) {
           return !detail["onlyOnCreate"].flag() && !detail["ifThere"].flag() &&
                  lacks(detail["field"]);
         });
}

json::object Declaration::Shown(JsonView item, std::vector<std::string>& too_large) const {
  const json::value open = Open(item);
  json::value shown = subset_.Project(Readable(fields()), open);
  for (const std::string& pointer : Both(parameters_["show"], Strings(parameters_[kShowIfThere]))) {
    // A later element of a list that is not shown itself has no place.
    const JsonView value = JsonView(open).At(pointer);
    const bool declared = fields().At(pointer).present() && parameters_[kShowIfThere];
    if (value && !declared) Put(shown, pointer, value.Copy()).IgnoreError();
  }
  json::object fitting;
  size_t room = 2 * kLargestShown;
  for (auto& field : shown.as_object()) {
    const size_t size = field.value().is_string() ? field.value().get_string().size()
                                                  : json::serialize(field.value()).size();
    if (size <= std::min(room, kLargestShown)) {
      room -= size;
      fitting[field.key()] = std::move(field.value());
    } else if (!fields_.contains(field.key())) {
      too_large.emplace_back(field.key());
    }
  }
  return fitting;
}

bool Declaration::SendsUndeclared() const {
  return collection_.send == Definition::Send::kWhole ||
         std::ranges::any_of(fields_,
                             [](const auto& field) { return field.value().is_object(); }) ||
         std::ranges::any_of(unreadable_,
                             [](std::string_view pointer) { return pointer.rfind('/') > 0; });
}

bool Declaration::CreateOmitsUnreadable() const {
  return std::ranges::find_first_of(unreadable_, collection_.create.omit) != unreadable_.end();
}

sdk::ConnectionDetails Declaration::DetailsOf(JsonView item, bool created) const {
  sdk::ConnectionDetails details;
  for (const JsonView detail : parameters_["connectionDetails"].array()) {
    const JsonView value = item.At(detail["field"].text());
    std::optional<std::string>& text = details[detail["name"].id()];
    const bool now =
        detail["ifThere"].flag() ? value.Copy() != "" : detail["onlyOnCreate"].flag() == created;
    if (value && now) text = AsText(value);
  }
  return details;
}

std::string Declaration::UnreadableDigest(const SecretValues& secrets,
                                          std::string_view salt) const {
  const std::vector<std::string>& omitted = collection_.update.omit;
  const auto is_sent = [&](const std::string& pointer) {
    return !absl::c_linear_search(omitted, pointer);
  };
  if (collection_.update.disabled || std::ranges::none_of(unreadable_, is_sent)) return "";
  json::value sendable = fields_;
  for (const std::string& pointer : omitted) Erase(sendable, pointer);
  // What is write-only is what Readable takes away, and a merge patch puts just that back.
  std::string text(salt);
  text += CanonicalText(MakeMergePatch(Readable(sendable).as_object(), sendable.as_object()));
  for (const auto& [pointer, value] : secrets) {
    if (is_sent(pointer)) text += CanonicalText(json::value{pointer, value});
  }
  return Digest(text, 12);
}

json::value Declaration::Conceding(JsonView fields,
                                   const std::vector<schema::Difference>& differences,
                                   JsonView item) {
  json::value conceded = fields.object();
  for (const schema::Difference& each : differences) {
    Erase(conceded, each.path);
    if (const JsonView present = item.At(each.path))
      Put(conceded, each.path, present.Copy()).IgnoreError();
  }
  return conceded;
}

absl::StatusOr<json::value> Declaration::CreateBody(const SecretValues& secrets) const {
  return WithSecrets(fields(), secrets);
}

// Many APIs replace a nested object whole, which would lose what nobody declared in it.
void Declaration::LayOver(json::value& target, const json::value& declared,
                          const std::string& at) const {
  if (!declared.is_object() || !target.is_object()) {
    target = declared;
    return;
  }
  json::object& object = target.get_object();
  if (absl::c_linear_search(exact_, at)) {
    // A PATCH keeps a key that it is not told to clear.
    for (auto* each = object.begin(); each != object.end();) {
      const bool unwanted = !declared.get_object().contains(each->key());
      if (unwanted) each->value() = nullptr;
      each = unwanted && collection_.update.method != "PATCH" ? object.erase(each) : each + 1;
    }
  }
  for (const auto& [key, value] : declared.get_object()) {
    const std::string pointer = PointerTo(at, key);
    if (!value.is_null() || absl::c_linear_search(nulls_, pointer))
      LayOver(object[key], value, pointer);
  }
}

absl::StatusOr<json::value> Declaration::UpdateBody(JsonView fields, JsonView item,
                                                    const SecretValues& secrets,
                                                    bool resend) const {
  ASSIGN_OR_RETURN(const json::object declared, WithSecrets(fields, secrets));
  const json::value readable = Readable(fields);
  const std::vector<schema::Difference> differences = Differences(fields, item);
  json::object body = collection_.send == Definition::Send::kWhole ? item.object() : json::object();
  for (const auto& [key, value] : declared) {
    const std::string pointer = PointerTo("", key);
    const bool unreadable = JsonView(readable)[key].Copy() != value;
    const bool changed = (resend && unreadable) ||
                         std::ranges::any_of(differences, [&](const schema::Difference& each) {
                           return IsWithin(each.path, pointer);
                         });
    if ((value.is_null() && !absl::c_linear_search(nulls_, pointer)) ||
        (collection_.send == Definition::Send::kChanged && !changed))
      continue;
    LayOver(body[key] = item[key].Copy(), value, pointer);
  }
  return body;
}

}  // namespace frugal::collection
