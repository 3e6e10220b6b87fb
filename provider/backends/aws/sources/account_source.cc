#include "provider/backends/aws/sources/account_source.h"

#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

// One page of an account can be megabytes, and take half a minute.
constexpr size_t kFewestToList = 3;
constexpr int kPageAttempts = 3;
constexpr int kSmallestPage = 20;

observe::Item ItemOf(observe::Record record) {
  return {std::move(record.id), std::move(record.name), json::serialize(record.fields)};
}

}  // namespace

AccountSource::AccountSource(std::string_view name, int point_cost, Query query)
    : Source({.name = name,
              .point_cost = point_cost,
              .read_lag = Api::kReadLag,
              .lists_apart = true,
              .fewest_to_list = kFewestToList}),
      query_(query) {}

absl::StatusOr<observe::Page> AccountSource::ReadPage(Api& api, const std::string& cursor) const {
  if (query_.action.empty()) return absl::PermissionDeniedError("IAM gives these only singly");
  Form form = {{"MaxItems", ""}};
  if (!query_.filter.empty()) form.emplace_back("Filter.member.1", query_.filter);
  if (!cursor.empty()) form.emplace_back("Marker", cursor);
  // One bad page should not lose those before it.
  absl::StatusOr<json::object> reply;
  std::atomic<int>& size = api.ledger().page_size;
  for (int attempt = 1; attempt <= kPageAttempts; ++attempt) {
    form[0].second = absl::StrCat(size.load());
    reply = api.Read(query_.action, form);
    if (!IsAmbiguous(reply.status()) || absl::IsCancelled(reply.status())) break;
    if (absl::IsDeadlineExceeded(reply.status())) size = std::max(size / 10, kSmallestPage);
  }
  ASSIGN_OR_RETURN(const json::object result, std::move(reply));
  if (!result.contains(query_.list)) {
    return absl::DataLossError(
        absl::StrCat("the reply to ", query_.action, " has no ", query_.list));
  }
  observe::Page page;
  ASSIGN_OR_RETURN(page.next, NextMarker(result));
  for (const JsonView member : JsonView(result)[query_.list].array()) {
    page.items.push_back(ItemOf(Digest(member)));
  }
  return page;
}

std::vector<absl::StatusOr<observe::Page>> AccountSource::ReadPages(
    observe::Api& api, absl::Span<const observe::PageRequest> requests,
    observe::Purpose /*purpose*/) const {
  std::vector<absl::StatusOr<observe::Page>> pages;
  for (const observe::PageRequest& request : requests) {
    pages.push_back(ReadPage(static_cast<Api&>(api), request.cursor));
  }
  return pages;
}

absl::StatusOr<std::optional<observe::Record>> AccountSource::ReadNow(
    Api& api, const std::string& name) const {
  const absl::StatusOr<std::optional<json::object>> member = Fetch(api, name);
  // It may go between the calls that read it.
  if (absl::IsNotFound(member.status())) return std::nullopt;
  RETURN_IF_ERROR(member.status());
  if (!*member) return std::nullopt;
  return Digest(**member);
}

absl::StatusOr<observe::PointRead> AccountSource::ReadOne(observe::Api& api,
                                                          const observe::Scope& /*scope*/,
                                                          const observe::Key& key,
                                                          std::string_view /*etag*/,
                                                          observe::Purpose /*purpose*/) const {
  ASSIGN_OR_RETURN(std::optional<observe::Record> record,
                   ReadNow(static_cast<Api&>(api), key.name));
  if (!record) return observe::PointRead();
  return observe::PointRead{.item = ItemOf(*std::move(record))};
}

// The ETag only says that the last read still stands: a write drops it.
absl::StatusOr<observe::PointRead> RotatingSource::ReadOne(observe::Api& api,
                                                           const observe::Scope& scope,
                                                           const observe::Key& key,
                                                           std::string_view etag,
                                                           observe::Purpose purpose) const {
  Ledger& ledger = static_cast<Api&>(api).ledger();
  if (purpose == observe::Purpose::kPoll && !etag.empty() && !ledger.IsTurnOf(key.name)) {
    return observe::PointRead{.unchanged = true};
  }
  ASSIGN_OR_RETURN(observe::PointRead read, AccountSource::ReadOne(api, scope, key, etag, purpose));
  if (read.item) {
    read.etag = "read";
  } else {
    ledger.Forget(key.name);
  }
  return read;
}

json::array SortedTexts(JsonView list, std::string_view member) {
  std::set<std::string_view> texts;
  for (const JsonView each : list.array())
    texts.insert((member.empty() ? each : each[member]).text());
  return json::array(texts.begin(), texts.end());
}

absl::StatusOr<std::optional<json::object>> FetchOne(Api& api, std::string_view action,
                                                     const Form& form, std::string_view key) {
  ASSIGN_OR_RETURN(const std::optional<json::object> result, api.Find(action, form));
  if (!result) return std::nullopt;
  if (JsonView(*result)[key].is_object()) return JsonView(*result)[key].object();
  return absl::DataLossError(absl::StrCat("the reply to ", action, " has no ", key));
}

json::object TagsOf(JsonView list) {
  std::map<std::string_view, std::string_view> sorted;
  for (const JsonView tag : list.array()) sorted[tag["Key"].text()] = tag["Value"].text();
  json::object tags;
  for (const auto& [key, value] : sorted) tags[key] = value;
  return tags;
}

}  // namespace frugal::iam
