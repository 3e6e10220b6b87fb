#include "provider/backends/collection/client/paging.h"

#include <algorithm>
#include <bit>

#include "absl/hash/hash.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/sdk/channel.h"
#include "re2/re2.h"

namespace frugal::collection {
namespace {

using Type = Paging::Type;

// Bytes are counted in blocks, so that a small edit leaves later pages' cursors, and ETags, valid.
constexpr int64_t kBlock = 4096;

bool FollowsLinks(const Paging& paging) {
  return paging.type == Type::kLink || paging.type == Type::kUnstated;
}

bool IsUrl(std::string_view text) {
  return text.starts_with("https://") || text.starts_with("http://");
}

uint64_t Fingerprint(const observe::Page& page, std::string_view token) {
  uint64_t hash = page.items.empty() ? absl::HashOf(token) : 0;
  for (const observe::Item& item : page.items) hash = absl::HashOf(hash, item.id, item.name);
  return hash;
}

absl::StatusOr<std::optional<int64_t>> TotalOf(const Paging& paging, JsonView body,
                                               const http::Response& response) {
  if (paging.total.empty() && paging.total_header.empty()) return std::nullopt;
  const std::string text = paging.total.empty() ? std::string(response.Header(paging.total_header))
                                                : body.At(paging.total).id();
  if (int64_t total = 0; absl::SimpleAtoi(text, &total)) return total;
  return absl::DataLossError(
      absl::StrFormat("the listing has no count at %s; correct list.total or list.totalHeader",
                      paging.total.empty() ? paging.total_header : paging.total));
}

absl::StatusOr<std::optional<std::string>> NextLink(std::string_view url,
                                                    const http::Response& response) {
  for (const auto& [name, value] : response.headers) {
    if (!absl::EqualsIgnoreCase(name, "link")) continue;
    if (const std::optional<std::string> link = http::FindLink(value, "next")) {
      const absl::StatusOr<http::Url> next = http::Url::Resolve(url, *link);
      RETURN_IF_ERROR(Prefix("the link to the next page", next.status()));
      return next->Text();
    }
  }
  return std::nullopt;
}

// An ETag often covers only the body, so it cannot tell that a full last page has got a successor.
bool MayHideNextPage(const Paging& paging, const Position& at, int64_t count) {
  if (!FollowsLinks(paging) && paging.total_header.empty()) return false;
  if (paging.size > 0 && at.pages > 0) return count >= std::min(paging.size, at.items / at.pages);
  if (at.pages > 0) return count >= at.items / at.pages;
  // Pages come in round sizes, and the server may cap the size that was asked for.
  return paging.type != Type::kUnstated && count > 0 && (count == paging.size || count % 5 == 0);
}

}  // namespace

absl::Status CheckItemCount(int64_t items) {
  if (items <= kMostItems) return absl::OkStatus();
  return absl::OutOfRangeError(
      absl::StrFormat("the listing has more than %d items; narrow it with a query", kMostItems));
}

Position Position::Of(std::string_view cursor) {
  static constexpr LazyRE2 kCursor = {R"((\d+) (\d+) (\d+) (\d+) )"};
  Position at;
  RE2::Consume(&cursor, *kCursor, &at.pages, &at.items, &at.bytes, &at.landmark);
  at.token = cursor;
  return at;
}

void AddItem(const Definition& collection, JsonView item, observe::Page& page) {
  if (item.id().empty()) {
    if (!collection.IsGone(item)) page.items.push_back(collection.ToItem(item));
    return;
  }
  json::value bare = json::object();
  collection.PutId(absl::StripSuffix(item.id(), collection.trim_suffix), bare);
  page.items.push_back(collection.ToItem(bare));
}

absl::Status Advance(const Definition& collection, const Position& at, const Onward& onward,
                     observe::Page& page) {
  const auto has_id = [](const observe::Item& item) { return !item.id.empty(); };
  if (at.pages == 0 && !page.items.empty() && std::ranges::none_of(page.items, has_id)) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "no listed item has a string or a whole number at %s; set the collection's id",
        collection.id()));
  }
  // Brent's method: the landmark moves at each power of two, so a loop of any length meets it.
  const uint64_t fingerprint =
      Fingerprint(page, onward.left_out > 0 ? absl::StrCat(at.items) : at.token);
  if (at.pages > 0 && fingerprint == at.landmark) {
    return absl::DataLossError("the listing repeats a page; check the collection's list.paging");
  }
  const int64_t pages = at.pages + 1;
  const int64_t items = at.items + std::ssize(page.items) + onward.left_out;
  int64_t kept = 0;
  for (const observe::Item& item : page.items) {
    kept += std::ssize(item.id) + std::ssize(item.name) + std::ssize(item.fields) +
            16 * sdk::CountValues(item.fields);
  }
  const int64_t bytes = at.bytes + ((kept + kBlock - 1) / kBlock * kBlock);
  if (bytes > kMaxListingBytes) {
    return absl::OutOfRangeError(absl::StrFormat(
        "the listing is larger than %d MiB; narrow it with a query, or ignore its large fields",
        kMaxListingBytes >> 20));
  }
  if (onward.token) {
    const bool move = std::has_single_bit(static_cast<uint64_t>(pages));
    page.next = absl::StrCat(pages, " ", items, " ", bytes, " ", move ? fingerprint : at.landmark,
                             " ", *onward.token);
  } else if (onward.total > items) {
    return absl::DataLossError(
        "the listing ends with fewer items than its total; if this lasts, check list.paging");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Confined(const http::Url& base, const absl::StatusOr<http::Url>& url) {
  RETURN_IF_ERROR(url.status());
  static constexpr LazyRE2 kClimb = {R"((?i)(/|\\|%2f|%5c)(\.|%2e){2}($|[/\\;]|%2f|%5c))"};
  if (url->Origin() == base.Origin() && (url->path + "/").starts_with(base.path + "/") &&
      !RE2::PartialMatch(url->path, *kClimb)) {
    return url->Text();
  }
  return absl::FailedPreconditionError(
      absl::StrFormat("the API points to %s%s, which is not under the base URL and so is not sent "
                      "the credentials; check http.baseURL",
                      url->Origin(), url->path));
}

absl::StatusOr<std::string> PageUrl(const http::Url& base, std::string_view path,
                                    const Paging& paging, const Position& at) {
  std::string url = absl::StrCat(base.Text(), path);
  if (IsUrl(at.token)) {
    ASSIGN_OR_RETURN(http::Url link, http::Url::Parse(at.token));
    // An API may link to its public address. Of a link to this same list, only the query is taken.
    const std::string own(path.substr(0, path.find('?')));
    absl::StatusOr<std::string> confined = Confined(base, link);
    if (confined.ok() || own.size() < 2 || !link.path.ends_with(own) || link.query.empty())
      return confined;
    return absl::StrCat(base.Text(), own, "?", link.query);
  }
  const auto add = [&](std::string_view name, const absl::AlphaNum& value) {
    absl::StrAppend(&url, absl::StrContains(url, '?') ? "&" : "?", http::Escape(name), "=", value);
  };
  if (paging.size > 0) add(paging.size_parameter, paging.size);
  if (paging.type == Type::kPage) add(paging.parameter, paging.first_page + at.pages);
  if (paging.type == Type::kOffset) add(paging.parameter, at.items);
  if (paging.type == Type::kCursor && at.pages > 0) add(paging.parameter, http::Escape(at.token));
  return url;
}

absl::StatusOr<observe::Page> ParsePage(const Definition& collection, const Position& at,
                                        std::string_view url, const http::Response& response) {
  // A page is parsed into one arena and freed at once.
  const absl::StatusOr<json::value> body = collection.ParseReply(
      response.body, json::make_shared_resource<json::monotonic_resource>(response.body.size()));
  if (!body.ok()) {
    return absl::DataLossError(
        absl::StrFormat("the listing cannot be read (%s); if this lasts, check list.path",
                        body.status().message()));
  }
  const JsonView list = JsonView(*body).At(collection.list.reply);
  if (!(collection.is_map ? list.is_object() : list.is_array()) &&
      (list || !collection.omitted_when_empty)) {
    return absl::DataLossError(
        absl::StrFormat("the listing has no list at \"%s\"; correct list.items or list.map, or set "
                        "list.omittedWhenEmpty if "
                        "that is how the API says that there is nothing",
                        collection.list.reply));
  }
  observe::Page page{.etag = std::string(response.Header("etag"))};
  const int64_t count = std::ssize(list.array()) + std::ssize(list.object());
  RETURN_IF_ERROR(CheckItemCount(at.items + count));
  page.items.reserve(count);
  for (const json::value& item : list.array()) AddItem(collection, item, page);
  for (const auto& [key, value] : list.object()) {
    json::value item(value.is_object() ? value.get_object() : json::object{{"value", value}},
                     json::storage_ptr());
    for (const std::string& pointer : collection.id_fields) Erase(item, pointer);
    collection.PutId(absl::StripSuffix(key, collection.trim_suffix), item);
    AddItem(collection, item, page);
  }

  const Paging& paging = collection.paging;
  Onward onward{.left_out = count - std::ssize(page.items)};
  ASSIGN_OR_RETURN(onward.total, TotalOf(paging, *body, response));
  if (FollowsLinks(paging)) {
    ASSIGN_OR_RETURN(onward.token, NextLink(url, response));
  } else if (paging.type == Type::kCursor) {
    std::string token = JsonView(*body).At(paging.next).id();
    // A feed ends by handing back the cursor that it was given.
    if (!token.empty() && (count > 0 || token != at.token)) onward.token = std::move(token);
  } else if (count > 0 && (!onward.total || at.items + count < *onward.total)) {
    // Not only after a full page: the server may cap the size that was asked for.
    onward.token = "";
  }
  if (!onward.token && MayHideNextPage(paging, at, count)) page.etag.clear();
  RETURN_IF_ERROR(Advance(collection, at, onward, page));
  return page;
}

}  // namespace frugal::collection
