#include "provider/backends/collection/discovery.h"

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/collection/client/sources.h"
#include "provider/backends/collection/kinds/finder.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

using sdk::Findings;

void AddCandidate(const Place& place, const std::string& id, json::value fields,
                  Findings& findings) {
  const Definition& collection = *place.collection;
  const std::string key = collection.KeyOf(fields);
  // An ID that the server chooses is refused when it is sent.
  if (!collection.client_chooses_id && !key.empty() && collection.id_fields.size() == 1 &&
      collection.key_fields != collection.id_fields)
    Erase(fields, collection.id());
  sdk::Candidate candidate{.kind = "Item",
                           .names = place.Names(),
                           .external_name = id,
                           .parameters = {{"collection", collection.name}},
                           .probes = {{"fields", std::move(fields)}},
                           .id = absl::StrCat(collection.Path(), place.Query(), "#", id),
                           .name_is_unique = place.parents.empty(),
                           .defined_kind = collection.kind,
                           .home = collection.name};
  if (!collection.singleton) candidate.names.push_back(key.empty() ? id : key);
  json::array parents;
  for (const Parent& parent : collection.parents)
    parents.push_back(
        json::object{{"name", parent.name}, {"value", place.parents.at(parent.name)}});
  if (!parents.empty()) candidate.parameters["parents"] = std::move(parents);
  findings.candidates.push_back(std::move(candidate));
}

absl::Status FindItems(const Place& place, const sdk::Wanted& wanted, Api& api,
                       observe::Reader& reader, Findings& findings) {
  const Definition& collection = *place.collection;
  std::vector<observe::Record> items(1, {.id = collection.name});
  if (!collection.singleton) {
    ASSIGN_OR_RETURN(items, reader.All(Items(), ScopeOf(place), /*own=*/false));
  }
  absl::Status status;
  for (observe::Record& item : items) {
    if (item.name == kNoParent) continue;
    if (item.id.empty()) {
      findings.skipped.emplace_back(
          absl::StrCat("left out items that have no ID at ", collection.id()), collection.name);
      continue;
    }
    const bool bare = collection.summary || item.fields.size() <= collection.id_fields.size();
    if (wanted.with_fields && bare && !collection.get.disabled) {
      // Every read is asked for before one is waited for, so that they go together.
      Finder::Found details = Finder(api, reader, place).Details(item.id);
      status.Update(details.status());
      if (details.ok() && *details) item.fields = std::move((*details)->fields);
    }
    AddCandidate(place, item.id, std::move(item.fields), findings);
  }
  return status;
}

void SearchUnder(const Place& place, const sdk::Wanted& wanted, Findings& findings);

// `place` has the parents before this one.
absl::Status FindParents(const Place& place, const sdk::Wanted& wanted, Api& api,
                         observe::Reader& reader, Findings& findings) {
  const size_t index = place.parents.size();
  const Parent& parent = place.collection->parents[index];
  std::vector<std::string> values = parent.values;
  if (values.empty()) {
    ASSIGN_OR_RETURN(const std::optional<Place> holder, HolderOf(api, place, index));
    if (!holder) {
      findings.skipped.emplace_back(
          "left out collections with a parent that has neither values nor a collection in the "
          "config",
          place.collection->name);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const std::vector<observe::Record> items,
                     reader.All(Items(), ScopeOf(*holder), /*own=*/false));
    for (const observe::Record& item : items)
      values.push_back(parent.field.empty() ? item.id
                                            : JsonView(item.fields).At(parent.field).id());
  }
  for (const std::string& value : values) {
    Place inner = place;
    inner.parents[parent.name] = value;
    if (!value.empty()) SearchUnder(inner, wanted, findings);
  }
  return absl::OkStatus();
}

void SearchUnder(const Place& place, const sdk::Wanted& wanted, Findings& findings) {
  const bool complete = place.parents.size() == place.collection->parents.size();
  if (complete && !place.CheckAllowed(wanted.ns).ok()) return;
  findings.searches.push_back(
      {"items", ScopeOf(place).id,
       [place, &wanted, complete](sdk::Session& session, observe::Reader& reader, Findings& found) {
         return (complete ? FindItems : FindParents)(place, wanted, static_cast<Api&>(session),
                                                     reader, found);
       }});
}

absl::Status FindCollections(const sdk::Wanted& wanted, const Api& api, Findings& findings) {
  std::set<std::string> unmet(wanted.collections.begin(), wanted.collections.end());
  absl::Status status;
  for (const auto& [name, collection] : api.collections()) {
    const bool named =
        unmet.erase(name) + (collection.ok() ? unmet.erase(collection->kind) : 0) > 0;
    if (!named && !wanted.collections.empty()) continue;
    status.Update(collection.status());
    if (!collection.ok()) continue;
    // Each parent has its singleton, so that is nobody's doing.
    if (collection->singleton ? named : !collection->list.disabled) {
      SearchUnder({&*collection}, wanted, findings);
    } else if (!collection->singleton) {
      findings.skipped.emplace_back("left out collections that have no list", name);
    }
  }
  return unmet.empty() ? status : api.Find(*unmet.begin()).status();
}

}  // namespace

std::vector<sdk::Search> Discover(const sdk::Wanted& wanted) {
  return {{"collections", "the config",
           [&wanted](sdk::Session& session, observe::Reader&, Findings& findings) {
             return FindCollections(wanted, static_cast<Api&>(session), findings);
           }}};
}

}  // namespace frugal::collection
