#include "provider/sdk/notes.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace frugal::sdk {
namespace {

std::string KeyOf(std::string_view what, std::string_view name) {
  return absl::StrCat(what, "/", absl::AsciiStrToLower(name));
}

bool Holds(JsonView value, std::string_view name) {
  return absl::EqualsIgnoreCase(value.id(), name) ||
         std::ranges::any_of(value.array(), [&](JsonView each) { return Holds(each, name); }) ||
         std::ranges::any_of(value.object(),
                             [&](const auto& member) { return Holds(member.value(), name); });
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
  for (auto* pin = ids_.begin(); pin != ids_.end();) {
    const std::string_view key = pin->key();
    pin = Holds(parameters, key.substr(key.find('/') + 1)) ? pin + 1 : ids_.stable_erase(pin);
  }
}

}  // namespace frugal::sdk
