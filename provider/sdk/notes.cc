#include "provider/sdk/notes.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace frugal::sdk {
namespace {

std::string KeyOf(std::string_view what, std::string_view name) {
  return absl::StrCat(what, "/", absl::AsciiStrToLower(name));
}

void CollectNames(JsonView value, absl::flat_hash_set<std::string>& names) {
  names.insert(absl::AsciiStrToLower(value.id()));
  for (const JsonView each : value.array()) CollectNames(each, names);
  for (const auto& member : value.object()) CollectNames(member.value(), names);
}

}  // namespace

std::string Pins::Find(std::string_view what, std::string_view name) const {
  return JsonView(ids_)[KeyOf(what, name)].id();
}

void Pins::Set(std::string_view what, std::string_view name, std::string_view id) {
  if (!name.empty() && !id.empty() && name != id) ids_[KeyOf(what, name)] = id;
}

bool Pins::Contradicts(const Pins& other) const {
  return std::ranges::any_of(other.ids_, [&](const auto& pin) {
    const json::value* const own = ids_.if_contains(pin.key());
    return own != nullptr && *own != pin.value();
  });
}

void Pins::Overlay(const Pins& other) { ApplyMergePatch(ids_, other.ids_); }

void Pins::KeepNamedIn(const json::object& parameters) {
  if (ids_.empty()) return;
  absl::flat_hash_set<std::string> names;
  CollectNames(parameters, names);
  json::object kept;
  for (const auto& [key, id] : ids_) {
    if (names.contains(std::string_view(key).substr(key.find('/') + 1))) kept[key] = id;
  }
  ids_ = std::move(kept);
}

}  // namespace frugal::sdk
