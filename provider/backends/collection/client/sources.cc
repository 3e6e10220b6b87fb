#include "provider/backends/collection/client/sources.h"

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "provider/backends/collection/client/api.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

using observe::Page;
using observe::PageRequest;
using observe::PointRead;

absl::StatusOr<Place> PlaceOf(const Api& api, std::string_view scope) {
  const size_t query = std::min(scope.find('?'), scope.size());
  ASSIGN_OR_RETURN(const Definition* const collection, api.Find(scope.substr(0, query)));
  return Place::Of(*collection, scope.substr(query)).value();
}

absl::StatusOr<PointRead> ReadItem(Api& api, std::string_view scope, std::string_view id,
                                   std::string_view etag) {
  ASSIGN_OR_RETURN(const Place place, PlaceOf(api, scope));
  absl::StatusOr<Answer> answer = api.Get(place, id, etag);
  if (absl::IsNotFound(answer.status())) return PointRead();
  RETURN_IF_ERROR(answer.status());
  if (answer->unchanged) return PointRead{.unchanged = true};
  ASSIGN_OR_RETURN(const auto item, ItemIn(std::move(answer->item), *place.collection, id));
  if (!item) return PointRead();
  return PointRead{.item = place.collection->ToItem(*item), .etag = std::move(answer->etag)};
}

class ListSource : public observe::Source {
 public:
  using Source::Source;

  std::vector<absl::StatusOr<Page>> ReadPages(observe::Api& api,
                                              absl::Span<const PageRequest> requests,
                                              observe::Purpose /*purpose*/) const final {
    // A braced list would copy the page.
    std::vector<absl::StatusOr<Page>> pages;
    pages.push_back(ReadPage(static_cast<Api&>(api), requests.front()));
    return pages;
  }
  absl::StatusOr<PointRead> ReadOne(observe::Api& api, const observe::Scope& scope,
                                    const observe::Key& key, std::string_view etag,
                                    observe::Purpose /*purpose*/) const final {
    return ReadItem(static_cast<Api&>(api), scope.id, key.id, etag);
  }

 private:
  virtual absl::StatusOr<Page> ReadPage(Api& api, const PageRequest& request) const {
    ASSIGN_OR_RETURN(const Place place, PlaceOf(api, request.scope.id));
    absl::StatusOr<Page> page = api.List(place, Position::Of(request.cursor), request.etag);
    if (!absl::IsNotFound(page.status())) return page;
    if (request.cursor.empty() && place.collection->not_found_is_empty) return Page();
    if (!request.cursor.empty() || place.parents.empty())
      return absl::FailedPreconditionError(page.status().message());
    api.AwaitParent(place);
    return Page{.items = {{.name = std::string(kNoParent), .fields = "{}"}}};
  }
};

// Each item is a collection of its own.
class DetailSource : public ListSource {
 public:
  DetailSource() : ListSource({.name = "item-details", .point_cost = 0}) {}

 private:
  absl::StatusOr<Page> ReadPage(Api& api, const PageRequest& request) const override {
    const std::pair<std::string_view, std::string_view> scope =
        absl::StrSplit(request.scope.id, absl::MaxSplits('/', 1));
    ASSIGN_OR_RETURN(PointRead read, ReadItem(api, scope.first, scope.second, request.etag));
    Page page{.unchanged = read.unchanged, .etag = std::move(read.etag)};
    if (read.item) page.items.push_back(*std::move(read.item));
    return page;
  }
};

}  // namespace

const observe::Source& Items() {
  static const absl::NoDestructor<ListSource> kSource(
      observe::Source::Traits{.name = "items", .longest_listing = kLongestListing});
  return *kSource;
}

const observe::Source& Details() {
  static const absl::NoDestructor<DetailSource> kSource;
  return *kSource;
}

observe::Scope ScopeOf(const Place& place) {
  return {.id = place.collection->name + place.Query()};
}

observe::Scope DetailScope(const Place& place, std::string_view id) {
  return {.id = absl::StrCat(ScopeOf(place).id, "/", id)};
}

absl::StatusOr<std::optional<json::value>> ItemIn(json::value answered,
                                                  const Definition& collection,
                                                  std::string_view id) {
  // An API need not echo an ID that the client chose.
  const bool asked_by_name =
      collection.client_chooses_id || collection.summary || !collection.get.raw.empty();
  if (asked_by_name && answered.is_object()) collection.PutId(id, answered);
  if (!answered.is_object() || collection.IdOf(answered) != id) {
    return absl::DataLossError(absl::StrFormat(
        "the answer about \"%s\" is not an item with that ID at %s; check the external name and "
        "the collection's get.item, or set get.disabled or list.summary",
        id, collection.id()));
  }
  if (collection.IsGone(answered)) return std::nullopt;
  return std::optional(std::move(answered));
}

void Prompt(observe::Observer& observer, std::string_view collection) {
  observer.Prompt(Items(), collection, nullptr);
}

}  // namespace frugal::collection
