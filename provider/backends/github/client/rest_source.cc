#include "provider/backends/github/client/rest_source.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// Only a parameter is taken from a link, so that no reply can choose where the token goes.
std::string ParameterOf(std::string_view links, std::string_view relation, std::string_view name) {
  const absl::StatusOr<http::Url> url =
      http::Url::Parse(http::FindLink(links, relation).value_or(""));
  return url.ok() ? url->Parameter(name).value_or("") : "";
}

std::optional<int> LastPage(std::string_view links) {
  int page = 0;
  return absl::SimpleAtoi(ParameterOf(links, "last", "page"), &page) ? std::optional(page)
                                                                     : std::nullopt;
}

}  // namespace

observe::Item MakeItem(std::string id, std::string_view name, const json::object& fields) {
  observe::Item item{std::move(id), absl::AsciiStrToLower(name), json::serialize(fields)};
  item.fields.shrink_to_fit();
  return item;
}

absl::StatusOr<observe::Page> RestSource::ReadPage(Api& api, const observe::PageRequest& request,
                                                   int per_page, observe::Purpose purpose) const {
  ASSIGN_OR_RETURN(const std::string path, ListPath(api, request.scope));
  int number = 0;
  if (!absl::SimpleAtoi(request.cursor, &number)) number = 1;
  std::string query = absl::StrCat(absl::StrContains(path, '?') ? "&" : "?", "per_page=", per_page);
  if (!paging_.by_cursor) absl::StrAppend(&query, "&page=", number);
  if (paging_.by_cursor && !request.cursor.empty())
    absl::StrAppend(&query, "&after=", http::Escape(request.cursor));
  absl::StatusOr<Reply> answer = api.Rest({.path = paging_.per_page == 0 ? path : path + query,
                                           .etag = request.etag,
                                           .purpose = purpose,
                                           .keep = paging_.keep.empty() ? nullptr : &paging_.keep});
  if (paging_.may_be_absent && absl::IsNotFound(answer.status())) return observe::Page{};
  ASSIGN_OR_RETURN(Reply reply, std::move(answer));
  if (reply.status == 304) return observe::Page{.unchanged = true};
  const JsonView body(reply.body);
  const JsonView entries = paging_.wrapper.empty() ? body : body[paging_.wrapper];
  if (!entries.is_array()) {
    return absl::DataLossError(absl::StrCat("GitHub's answer to GET ", path, " is not a list"));
  }
  observe::Page page{.total_pages = LastPage(reply.link), .etag = std::move(reply.etag)};
  for (const JsonView entry : entries.array()) {
    if (auto item = ToItem(api, entry)) page.items.push_back(*std::move(item));
  }
  if (paging_.per_page == 0) return page;
  if (paging_.by_cursor) {
    page.next = ParameterOf(reply.link, "next", "after");
    if (page.next.empty() && std::ssize(entries.array()) >= per_page) page.etag.clear();
    return page;
  }
  if (http::FindLink(reply.link, "next")) page.next = absl::StrCat(number + 1);
  if (std::ssize(entries.array()) >= per_page) page.next_if_unchanged = absl::StrCat(number + 1);
  return page;
}

std::vector<absl::StatusOr<observe::Page>> RestSource::ReadPages(
    observe::Api& api, absl::Span<const observe::PageRequest> requests,
    observe::Purpose purpose) const {
  std::vector<absl::StatusOr<observe::Page>> pages;
  pages.push_back(ReadPage(static_cast<Api&>(api), requests.front(), paging_.per_page, purpose));
  return pages;
}

absl::StatusOr<Call> RestSource::ItemCall(Api& api, const observe::Scope& scope,
                                          const observe::Key& key) const {
  ASSIGN_OR_RETURN(const std::string path, ListPath(api, scope));
  return Call{.path = absl::StrCat(path.substr(0, path.find('?')), "/",
                                   http::Escape(key.id.empty() ? key.name : key.id))};
}

absl::StatusOr<observe::PointRead> RestSource::ReadOne(observe::Api& api,
                                                       const observe::Scope& scope,
                                                       const observe::Key& key,
                                                       std::string_view etag,
                                                       observe::Purpose purpose) const {
  Api& github = static_cast<Api&>(api);
  ASSIGN_OR_RETURN(Call call, ItemCall(github, scope, key));
  call.etag = etag;
  call.purpose = purpose;
  absl::StatusOr<Reply> reply = github.Rest(call);
  if (absl::IsNotFound(reply.status())) return observe::PointRead{};
  RETURN_IF_ERROR(reply.status());
  if (reply->status == 304) return observe::PointRead{.unchanged = true};
  if (!reply->body.is_object()) {
    return absl::DataLossError(absl::StrCat("GitHub's answer to GET ", call.path, " is empty"));
  }
  return observe::PointRead{.item = ToItem(github, reply->body), .etag = std::move(reply->etag)};
}

absl::Status RestSource::CheckReadable(observe::Api& api, const observe::Scope& scope,
                                       observe::Purpose purpose) const {
  return ReadPage(static_cast<Api&>(api), {.scope = scope}, 1, purpose).status();
}

absl::Time RestSource::NextPollAllowed(observe::Api& api) const {
  return static_cast<Api&>(api).NextPoll(kRestQuota);
}

absl::StatusOr<observe::Page> RestSingleton::Read(Api& api, const observe::PageRequest& request,
                                                  observe::Purpose purpose) const {
  ASSIGN_OR_RETURN(std::string path, Path(api, request.scope));
  absl::StatusOr<Reply> reply =
      api.Rest({.path = std::move(path), .etag = request.etag, .purpose = purpose});
  if (absl::IsNotFound(reply.status())) return observe::Page{};
  RETURN_IF_ERROR(reply.status());
  if (reply->status == 304) return observe::Page{.unchanged = true};
  return observe::Page{.items = {MakeItem("", "", ToFields(reply->body))},
                       .etag = std::move(reply->etag)};
}

std::vector<absl::StatusOr<observe::Page>> RestSingleton::ReadPages(
    observe::Api& api, absl::Span<const observe::PageRequest> requests,
    observe::Purpose purpose) const {
  return {Read(static_cast<Api&>(api), requests.front(), purpose)};
}

absl::Time RestSingleton::NextPollAllowed(observe::Api& api) const {
  return static_cast<Api&>(api).NextPoll(kRestQuota);
}

}  // namespace frugal::github
