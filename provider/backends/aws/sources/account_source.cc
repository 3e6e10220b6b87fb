#include "provider/backends/aws/sources/account_source.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

observe::Item ItemOf(observe::Record record) {
  return {std::move(record.id), std::move(record.name), json::serialize(record.fields)};
}

}  // namespace

AccountSource::AccountSource(std::string_view name, int point_cost, Query query)
    : Source({.name = name,
              .point_cost = point_cost,
              .read_lag = Api::kReadLag,
              .point_reads_if_denied = true}),
      query_(query) {}

absl::StatusOr<observe::Page> AccountSource::ReadPage(Api& api, const std::string& cursor) const {
  if (query_.action.empty()) return absl::PermissionDeniedError("IAM gives these only singly");
  Form form = {{"MaxItems", "1000"}};
  if (!query_.filter.empty()) form.emplace_back("Filter.member.1", query_.filter);
  if (!cursor.empty()) form.emplace_back("Marker", cursor);
  ASSIGN_OR_RETURN(const json::object result, api.Read(query_.action, form));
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
  ASSIGN_OR_RETURN(const std::optional<json::object> member, Fetch(api, name));
  if (!member) return std::nullopt;
  return Digest(*member);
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
