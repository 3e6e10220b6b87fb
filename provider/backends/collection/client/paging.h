// Walks a listing's pages, and stops a walk that would not end or is incomplete. Pure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/backends/collection/client/definition.h"
#include "provider/http/transport.h"
#include "provider/http/url.h"
#include "provider/observe/source.h"

namespace frugal::collection {

// Together these keep the provider under 200 MiB while it compares two listings.
inline constexpr int64_t kMostItems = 100'000;
// Of the items without their ignored fields, where each value counts as 16 bytes besides its text.
inline constexpr int64_t kMaxListingBytes = int64_t{32} << 20;
inline constexpr absl::Duration kLongestListing = absl::Minutes(10);

absl::Status CheckItemCount(int64_t items);

// How far a walk has come. It travels in the cursor, so that sources keep no state.
struct Position {
  static Position Of(std::string_view cursor);

  int64_t pages = 0;
  int64_t items = 0;
  int64_t bytes = 0;
  uint64_t landmark = 0;  // An earlier page, which a loop will come back to.
  std::string token;      // The API's own word for the next page.
};

// What a reply says about the rest of the listing.
struct Onward {
  std::optional<std::string> token;  // Empty after the last page.
  std::optional<int64_t> total;
  int64_t left_out = 0;  // Of this page, as gone.
};

// Adds a listed item, unless it counts as gone. A bare value is its ID.
void AddItem(const Definition& collection, JsonView item, observe::Page& page);

// Checks the page that was read at `at`, and sets its `next`.
absl::Status Advance(const Definition& collection, const Position& at, const Onward& onward,
                     observe::Page& page);

// `url`, if it lies under `base`. Nothing else is sent the credentials.
absl::StatusOr<std::string> Confined(const http::Url& base, const absl::StatusOr<http::Url>& url);

// `path` is the list's, with its placeholders filled in.
absl::StatusOr<std::string> PageUrl(const http::Url& base, std::string_view path,
                                    const Paging& paging, const Position& at);
// Reads a successful reply to `url`. Anything but a whole list is an error.
absl::StatusOr<observe::Page> ParsePage(const Definition& collection, const Position& at,
                                        std::string_view url, const http::Response& response);

}  // namespace frugal::collection
