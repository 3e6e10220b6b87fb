#include "provider/estate/description.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace frugal::estate {
namespace {

constexpr std::string_view kName = sdk::Mention::kName;

void Give(Description& description, std::string_view field, std::string_view value) {
  if (value.empty()) {
    description.exact = false;
  } else {
    description.values.push_back({std::string(field), {absl::AsciiStrToLower(value)}});
  }
}

std::string IdSpelling(JsonView id) { return absl::StrCat("#", id.id()); }

// A name that the object has once found goes on meaning that resource, whatever it is called now.
void AddPins(const Intent& intent, std::span<Description> descriptions) {
  const sdk::Pins pins = lifecycle::Binding::Of(intent.object).notes.pins;
  std::multimap<std::string_view, JsonView> by_name;
  for (const auto& pin : pins.ids())
    by_name.emplace(std::string_view(pin.key()).substr(pin.key().find('/') + 1), pin.value());
  for (Description& description : descriptions) {
    for (Description::Value& value : description.values) {
      for (auto [pin, end] = by_name.equal_range(value.spellings.front()); pin != end; ++pin)
        value.spellings.push_back(IdSpelling(pin->second));
    }
  }
}

// Empty while a reference may yet change it.
std::string ValueOf(JsonView holder, std::string_view field, const Intent& intent) {
  const bool open = !intent.resolved &&
                    (holder[absl::StrCat(field, "Ref")] || holder[absl::StrCat(field, "Selector")]);
  return open ? "" : holder[field].id();
}

}  // namespace

std::string NameOf(JsonView object) {
  const JsonView given = object["metadata"]["annotations"][lifecycle::kExternalName];
  return (given.text().empty() ? object["metadata"]["name"] : given).id();
}

Description Describe(const schema::Schema& schema, const Intent& intent) {
  const bool by_object = schema.options->named_by_object();
  Description description{
      .exact = schema.link || by_object ||
               std::ranges::any_of(schema.parameters, [](const schema::Field& field) {
                 return field.options->name() ||
                        (field.options->identity() && !field.options->has_reference());
               })};
  for (const schema::Field& field : schema.parameters) {
    if (schema::IsNaming(field))
      Give(description, field.name, ValueOf(intent.parameters, field.name, intent));
  }
  const std::string_view given =
      JsonView(intent.object)["metadata"]["annotations"][lifecycle::kExternalName].text();
  if (by_object && !schema.link) {
    // An inline policy's may begin with its role's.
    const std::string name = NameOf(intent.object);
    Give(description, kName, name.substr(name.rfind(':') + 1));
  } else if (description.values.empty() && !given.empty()) {
    description.exact = true;
    Give(description, kName, given);
  }
  AddPins(intent, {&description, 1});
  return description;
}

std::vector<Description> Describe(const sdk::Mention& mention, const Intent& intent) {
  json::array elements = JsonView(intent.parameters)[mention.list].array();
  // A reference that is unresolved may add anything to a list of plain values.
  const bool open = !intent.resolved && std::ranges::any_of(mention.fields, [](const auto& field) {
    return field.second == sdk::Mention::kElement;
  });
  if (mention.list.empty() || open) elements.emplace_back(nullptr);
  std::vector<Description> descriptions;
  for (const JsonView element : elements) {
    Description& description = descriptions.emplace_back();
    for (const auto& [field, source] : mention.fields) {
      if (source == kName) {
        Give(description, field, NameOf(intent.object));
      } else if (source == sdk::Mention::kElement) {
        Give(description, field, element.id());
      } else if (source.starts_with('.')) {
        Give(description, field, ValueOf(element, source.substr(1), intent));
      } else {
        Give(description, field, ValueOf(intent.parameters, source, intent));
      }
    }
  }
  AddPins(intent, descriptions);
  return descriptions;
}

void Lineup::Add(size_t number, const sdk::Found& resource) {
  all_.push_back(number);
  const auto add = [&](std::string_view field, std::string_view value) {
    if (value.empty()) return;
    std::vector<size_t>& numbers =
        by_value_[std::pair(std::string(field), absl::AsciiStrToLower(value))];
    if (numbers.empty() || numbers.back() != number) numbers.push_back(number);
  };
  const sdk::Candidate& candidate = resource.candidate;
  for (const auto& [field, id] : candidate.ids) add(field, IdSpelling(id));
  add(kName, candidate.names.back());
  add(kName, resource.seen.identity->external_name);
  for (const json::object* fields :
       {&candidate.parameters, &candidate.aliases, &resource.seen.fields}) {
    for (const auto& [field, value] : *fields) {
      add(field, JsonView(value).id());
      for (const JsonView element : JsonView(value).array()) add(field, element.id());
    }
  }
}

std::vector<size_t> Lineup::Fitting(const Description& description) const {
  using Lists = std::vector<const std::vector<size_t>*>;
  // For each value, the resources that go by each of its spellings.
  std::vector<Lists> choices = {{&all_}};
  for (const Description::Value& value : description.values) {
    Lists& lists = choices.emplace_back();
    for (const std::string& spelling : value.spellings) {
      if (const auto found = by_value_.find(std::pair(value.field, spelling));
          found != by_value_.end())
        lists.push_back(&found->second);
    }
  }
  const auto longest = [](const Lists& lists) {
    size_t size = 0;
    for (const auto* list : lists) size = std::max(size, list->size());
    return size;
  };
  std::set<size_t> fitting;
  for (const auto* shortest : *std::ranges::min_element(choices, {}, longest)) {
    for (const size_t number : *shortest) {
      const auto has = [&](const auto* list) { return std::ranges::binary_search(*list, number); };
      if (std::ranges::all_of(choices,
                              [&](const Lists& lists) { return std::ranges::any_of(lists, has); }))
        fitting.insert(number);
    }
  }
  return {fitting.begin(), fitting.end()};
}

}  // namespace frugal::estate
