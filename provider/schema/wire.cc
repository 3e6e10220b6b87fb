#include "provider/schema/wire.h"

#include <algorithm>
#include <optional>

#include "provider/schema/diff.h"

namespace frugal::schema {
namespace {

std::optional<json::value> ElementFromWire(const Field& field, JsonView wire) {
  if (field.type == Field::Type::kString) return json::string(Unalias(field, wire.id()));
  // Null also stands for "not shown to this credential".
  if (!wire) return std::nullopt;
  if (field.type == Field::Type::kMessage) return FromWire(field.children, wire);
  return wire.Copy();
}

std::optional<json::value> ValueFromWire(const Field& field, JsonView wire) {
  if (!wire.present()) return std::nullopt;
  if (!field.repeated) return ElementFromWire(field, wire);
  if (!wire) return std::nullopt;
  if (field.is_block() && wire.is_object()) {
    return json::array({json::value(FromWire(field.children, wire))});
  }
  json::array list;
  for (const json::value& element : wire.array()) {
    if (auto value = ElementFromWire(field, element)) list.push_back(*std::move(value));
  }
  if (field.options->set()) {
    std::ranges::sort(list, {}, [](const json::value& value) { return json::serialize(value); });
  }
  return list;
}

void AddFromWire(const Fields& fields, JsonView wire, json::object& values) {
  for (const Field& field : fields) {
    if (!field.observable || field.wire.empty()) continue;
    if (auto value = ValueFromWire(field, wire.At(field.wire))) {
      values[field.name] = *std::move(value);
    }
  }
}

json::value ElementToWire(const Field& field, const json::value& value) {
  if (field.type == Field::Type::kMessage) return ToWire(field.children, JsonView(value).object());
  if (value.is_string()) return json::string(Unalias(field, value.get_string()));
  return value;
}

json::value ValueToWire(const Field& field, const json::value& value) {
  if (!field.repeated) return ElementToWire(field, value);
  json::array list;
  for (const json::value& element : JsonView(value).array()) {
    list.push_back(ElementToWire(field, element));
  }
  if (field.is_block()) return list.empty() ? json::value() : list.front();
  return list;
}

}  // namespace

json::object FromWire(const Fields& fields, JsonView wire) {
  json::object values;
  AddFromWire(fields, wire, values);
  return values;
}

json::object FromWire(const Schema& schema, JsonView wire) {
  json::object values = FromWire(schema.parameters, wire);
  AddFromWire(schema.observed, wire, values);
  return values;
}

json::object ToWire(const Fields& fields, const json::object& values) {
  json::value body = json::object();
  for (const Field& field : fields) {
    const json::value* const value = values.if_contains(field.name);
    if (value == nullptr || field.wire.empty() || field.options->identity()) continue;
    body.set_at_pointer(field.wire, ValueToWire(field, *value));
  }
  return std::move(body.get_object());
}

}  // namespace frugal::schema
