#include "provider/backends/collection/discovery.h"

#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/functional/bind_front.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/collection/client/api.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

absl::Status FindItems(const Definition& collection, sdk::Session& session, observe::Reader& reader,
                       sdk::Findings& findings) {
  ASSIGN_OR_RETURN(const std::vector<observe::ItemPtr> items,
                   session.ListAll(collection.name, reader));
  for (const observe::ItemPtr& item : items) {
    if (item->id.empty()) {
      findings.skipped.emplace_back(
          absl::StrCat("left out items that have no ID at ", collection.id), collection.name);
      continue;
    }
    ASSIGN_OR_RETURN(json::value fields, ParseJson(item->fields));
    const std::string key = collection.KeyOf(fields);
    // The server usually chooses the ID, and refuses one that is sent.
    if (collection.key != collection.id) Erase(fields, collection.id);
    findings.candidates.push_back({.kind = "Item",
                                   .names = {collection.name, key.empty() ? item->id : key},
                                   .external_name = item->id,
                                   .parameters = {{"collection", collection.name}},
                                   .probes = {{"fields", std::move(fields)}},
                                   .id = absl::StrCat(collection.Path(), "#", item->id),
                                   .home = collection.name});
  }
  return absl::OkStatus();
}

absl::Status FindCollections(const sdk::Wanted& wanted, const Api& api, sdk::Findings& findings) {
  for (const std::string& name : wanted.collections) RETURN_IF_ERROR(api.Find(name).status());
  for (const auto& [name, collection] : api.collections()) {
    if (!wanted.collections.empty() && !absl::c_linear_search(wanted.collections, name)) continue;
    findings.searches.push_back(
        {"items", name, absl::bind_front(FindItems, std::cref(collection))});
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<sdk::Search> Discover(const sdk::Wanted& wanted) {
  return {{"collections", "the config",
           [&wanted](sdk::Session& session, observe::Reader&, sdk::Findings& findings) {
             return FindCollections(wanted, static_cast<Api&>(session), findings);
           }}};
}

}  // namespace frugal::collection
