// Looks for the items of one collection under one set of parents.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "provider/backends/collection/client/api.h"
#include "provider/observe/reader.h"
#include "provider/sdk/notes.h"

namespace frugal::collection {

class Finder {
 public:
  using Found = absl::StatusOr<std::optional<observe::Record>>;

  Finder(Api& api, observe::Reader& reader, Place place)
      : api_(api), reader_(reader), place_(std::move(place)) {}

  const Place& place() const { return place_; }
  // Unique on the server.
  std::string Qualified(std::string_view name) const;

  Found ById(const std::string& id) const;
  // With no key this finds nothing, but shows that the API is up before a create is risked.
  Found ByKey(const std::string& key) const;
  // By `get` alone.
  Found Details(const std::string& id) const;
  // Why nothing can be made here. Empty unless a parent is missing.
  absl::StatusOr<std::string> MissingParent() const;
  // Whole and exact, and not from a snapshot. NotFound if it is not there.
  absl::StatusOr<Answer> ReadAfresh(const std::string& id) const;

 private:
  Api& api_;
  observe::Reader& reader_;
  Place place_;
};

// Where an Item's parameters put it.
absl::StatusOr<Place> DeclaredPlace(const Definition& collection, JsonView parameters);
// Whether each parent that is called otherwise was given by a reference to the same resource.
bool AreTheSameParents(const Place& before, const Place& after, const sdk::Pins& pins);

// Where the parent at `index` is listed, given the parents before it. Empty if the config does not
// say.
absl::StatusOr<std::optional<Place>> HolderOf(const Api& api, const Place& place, size_t index);

}  // namespace frugal::collection
