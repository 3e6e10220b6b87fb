#include "provider/schema/subset.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "provider/base/json_values.h"

namespace frugal::schema {
namespace {

absl::flat_hash_set<std::string> Texts(const json::array& list) {
  absl::flat_hash_set<std::string> texts;
  for (const json::value& element : list) texts.insert(CanonicalText(element));
  return texts;
}

}  // namespace

bool Subset::IsSet(const std::string& at) const { return std::ranges::count(sets_, at) > 0; }

std::string Subset::Below(const std::string& at, std::string_view key) const {
  return sets_.empty() ? "" : PointerTo(at, key);
}

bool Subset::Holds(JsonView declared, JsonView observed, const std::string& at) const {
  if (!declared) return true;
  if (declared.is_object()) {
    return (observed.is_object() || !observed) &&
           std::ranges::all_of(declared.object(), [&](const auto& member) {
             return Holds(member.value(), observed[member.key()], Below(at, member.key()));
           });
  }
  if (!observed) return IsEmpty(declared);
  if (observed.is_object() || declared.is_array() != observed.is_array()) return false;
  if (!declared.is_array()) {
    return declared.Copy() == observed.Copy() || CanonicalText(declared) == CanonicalText(observed);
  }
  const std::string element = Below(at, "*");
  return std::ranges::equal(declared.array(), observed.array(),
                            [&](JsonView a, JsonView b) { return Holds(a, b, element); }) ||
         (IsSet(at) && SameSet(declared.array(), observed.array(), element));
}

bool Subset::SameSet(const json::array& declared, const json::array& observed,
                     const std::string& at) const {
  if (std::ranges::all_of(declared, &json::value::is_primitive)) {
    return Texts(declared) == Texts(observed);
  }
  const auto is_observed = [&](JsonView a) {
    return std::ranges::any_of(observed, [&](JsonView b) { return Holds(a, b, at); });
  };
  const auto is_declared = [&](JsonView b) {
    return std::ranges::any_of(declared, [&](JsonView a) { return Holds(a, b, at); });
  };
  return std::ranges::all_of(declared, is_observed) && std::ranges::all_of(observed, is_declared);
}

json::value Subset::Project(JsonView declared, JsonView observed, const std::string& at) const {
  if (declared.is_object() && observed.is_object()) {
    json::object part;
    for (const auto& [key, value] : declared.object()) {
      if (!value.is_null() && observed[key])
        part[key] = Project(value, observed[key], Below(at, key));
    }
    return part;
  }
  if (!declared.is_array() || !observed.is_array()) return observed.Copy();

  const json::array& shapes = declared.array();
  const std::string below = Below(at, "*");
  const bool set = IsSet(at);
  json::array part;
  for (const json::value& element : observed.array()) {
    const json::value* shape = shapes.begin() + std::min(part.size(), shapes.size());
    if (set && element.is_structured()) {
      shape = std::ranges::find_if(shapes, [&](JsonView a) { return Holds(a, element, below); });
    }
    const JsonView like = shape != shapes.end() ? JsonView(*shape) : declared.first();
    // Nothing in an element of a list that should be empty is declared.
    part.push_back(!like && element.is_object() ? json::object() : Project(like, element, below));
  }
  if (set) std::ranges::sort(part, {}, [](JsonView element) { return CanonicalText(element); });
  return part;
}

bool LacksFields(JsonView declared, JsonView observed) {
  if (!observed.present()) return !Subset().Holds(declared, observed);
  return observed.is_object() && std::ranges::any_of(declared.object(), [&](const auto& member) {
           return LacksFields(member.value(), observed[member.key()]);
         });
}

}  // namespace frugal::schema
