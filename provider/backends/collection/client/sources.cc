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

absl::StatusOr<PointRead> ReadItem(Api& api, std::string_view name, std::string_view id,
                                   std::string_view etag) {
  ASSIGN_OR_RETURN(const Definition* const collection, api.Find(name));
  absl::StatusOr<Answer> answer = api.Get(*collection, id, etag);
  if (absl::IsNotFound(answer.status())) return PointRead();
  RETURN_IF_ERROR(answer.status());
  if (answer->unchanged) return PointRead{.unchanged = true};
  if (collection->IdOf(answer->item) != id) {
    return absl::DataLossError(absl::StrFormat(
        "the answer about \"%s\" is not an item with that ID at %s; check the external name and "
        "the collection's get.item, or set get.disabled",
        id, collection->id));
  }
  return PointRead{.item = collection->ToItem(answer->item), .etag = std::move(answer->etag)};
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
    ASSIGN_OR_RETURN(const Definition* const collection, api.Find(request.scope.id));
    return api.List(*collection, Position::Of(request.cursor), request.etag);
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

observe::Scope DetailScope(const Definition& collection, std::string_view id) {
  return {.id = absl::StrCat(collection.name, "/", id)};
}

void Prompt(observe::Observer& observer, std::string_view collection) {
  observer.Prompt(Items(), collection, nullptr);
}

}  // namespace frugal::collection
