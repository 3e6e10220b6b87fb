#include "provider/backends/collection/kinds/finder.h"

#include <algorithm>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "provider/backends/collection/client/sources.h"
#include "provider/base/status.h"

namespace frugal::collection {

std::string Finder::Qualified(std::string_view name) const {
  return absl::StrCat(place_.collection->Path(), place_.Query(), "#", name);
}

Finder::Found Finder::ById(const std::string& id) const {
  const Definition& collection = *place_.collection;
  if (collection.list.disabled) return Details(id);
  observe::Key key{
      .id = id, .name = Nameless(id), .listed_only = collection.get.disabled || collection.summary};
  Found found = reader_.Find(Items(), ScopeOf(place_), key);
  if (!found.ok() || found->has_value() || key.listed_only || api_.JustDeleted(Qualified(id)))
    return found;
  // A wrong path and a lost permission also give 404, so the list must agree.
  key.listed_only = true;
  return reader_.Find(Items(), ScopeOf(place_), key);
}

Finder::Found Finder::ByKey(const std::string& key) const {
  if (place_.collection->list.disabled) return std::nullopt;
  return reader_.Find(Items(), ScopeOf(place_), {.name = key, .listed_only = true});
}

Finder::Found Finder::Details(const std::string& id) const {
  return reader_.Find(collection::Details(), DetailScope(place_, id), {.id = id});
}

absl::StatusOr<std::string> Finder::MissingParent() const {
  const Definition& collection = *place_.collection;
  if (place_.parents.empty() || collection.list.disabled) return "";
  ASSIGN_OR_RETURN(const auto marker,
                   reader_.Peek(Items(), ScopeOf(place_),
                                {.name = std::string(kNoParent), .listed_only = true}));
  if (!marker) return "";
  const Parent& parent = collection.parents.back();
  const std::string& value = place_.parents.at(parent.name);
  // A lost permission looks the same, and must not pass for a deletion.
  ASSIGN_OR_RETURN(const std::optional<Place> holder,
                   HolderOf(api_, place_, collection.parents.size() - 1));
  if (holder) {
    const bool by_id =
        parent.field.empty() || holder->collection->id_fields == std::vector{parent.field};
    const observe::Key key{
        .id = by_id ? value : "", .name = by_id ? Nameless(value) : value, .listed_only = true};
    ASSIGN_OR_RETURN(const auto listed, reader_.Peek(Items(), ScopeOf(*holder), key));
    if (listed) {
      return absl::FailedPreconditionError(
          absl::StrFormat("the API says that there is no list of %s, though it still lists the %s "
                          "\"%s\"; if this lasts, check what the credentials may see",
                          collection.name, parent.name, value));
    }
  }
  return absl::StrFormat(
      "the API has no %s \"%s\", or not what holds that; create it, or correct the parent",
      parent.name, value);
}

absl::StatusOr<Answer> Finder::ReadAfresh(const std::string& id) const {
  Definition verbatim = *place_.collection;
  verbatim.verbatim = true;
  const Place place{&verbatim, place_.parents};
  absl::Status missing = absl::NotFoundError(absl::StrCat("there is no item ", id));
  if (!verbatim.get.disabled) {
    ASSIGN_OR_RETURN(Answer answer, api_.Get(place, id, ""));
    ASSIGN_OR_RETURN(std::optional<json::value> item, ItemIn(std::move(answer.item), verbatim, id));
    if (!item) return missing;
    return Answer{*std::move(item), std::move(answer.etag)};
  }
  std::string cursor;
  do {
    ASSIGN_OR_RETURN(observe::Page page, api_.List(place, Position::Of(cursor), ""));
    if (const auto found = std::ranges::find(page.items, id, &observe::Item::id);
        found != page.items.end()) {
      ASSIGN_OR_RETURN(json::value item, ParseJson(found->fields));
      return Answer{std::move(item)};
    }
    cursor = std::move(page.next);
  } while (!cursor.empty());
  return missing;
}

absl::StatusOr<Place> DeclaredPlace(const Definition& collection, JsonView parameters) {
  Parents given;
  for (const JsonView parent : parameters["parents"].array()) {
    // One that is given twice has no value.
    const auto [place, added] = given.emplace(parent["name"].id(), parent["value"].id());
    if (!added) place->second.clear();
  }
  return Place::Given(collection, std::move(given));
}

bool AreTheSameParents(const Place& before, const Place& after, const sdk::Pins& pins) {
  // Its own parents are part of a parent's ID, and they are judged apart.
  const auto pin_of = [&](std::string_view name) -> std::string {
    for (const auto& pin : pins.ids()) {
      const std::string_view id = JsonView(pin.value()).text();
      if (absl::EqualsIgnoreCase(std::string_view(pin.key()).substr(pin.key().find('/') + 1), name))
        return absl::StrCat(id.substr(0, id.find_first_of("?#")),
                            id.substr(std::min(id.find('#'), id.size())));
    }
    return "";
  };
  return std::ranges::all_of(before.parents, [&](const auto& parent) {
    const std::string& now = after.parents.at(parent.first);
    return now == parent.second || (!pin_of(now).empty() && pin_of(now) == pin_of(parent.second));
  });
}

absl::StatusOr<std::optional<Place>> HolderOf(const Api& api, const Place& place, size_t index) {
  const std::vector<Parent>& own = place.collection->parents;
  if (own[index].collection.empty()) return std::nullopt;
  ASSIGN_OR_RETURN(const Definition* const collection, api.Find(own[index].collection));
  if (collection->list.disabled || collection->parents.size() > index) return std::nullopt;
  Place holder{collection};
  for (size_t i = 0; i < collection->parents.size(); ++i) {
    // APIs name one parent differently from path to path, so its place counts where its name does
    // not.
    const std::string& name = collection->parents[i].name;
    holder.parents[name] = place.parents.at(place.parents.contains(name) ? name : own[i].name);
  }
  return holder;
}

}  // namespace frugal::collection
