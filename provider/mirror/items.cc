#include "provider/mirror/items.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"

namespace frugal::mirror {
namespace {

using observe::Record;
using Keep = absl::FunctionRef<bool(Record)>;  // It returns false once it has enough.

absl::Status Discover(const estate::Site& site, JsonView from, Keep keep) {
  const sdk::Kind* const kind = site.backend.FindKind(from["kind"].text());
  if (kind == nullptr || !kind->not_discovered.empty()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("from.kind %s is not a kind of %s that can be listed; use one that "
                        "`import` finds, spelt as in a manifest",
                        from["kind"].text(), from["group"].text()));
  }
  const std::string_view repository = from["repository"].text();
  if (!repository.empty() && schema::FindField(kind->schema.parameters, "repository") == nullptr)
    return absl::InvalidArgumentError(
        "that kind has no field `repository`; remove from.repository, and use match");
  estate::Census census = estate::TakeCensus(
      site, {.wanted = {.kinds = {from["kind"].id()},
                        .singly = true,
                        .ns = site.metadata["namespace"].id()},
             .keep = [&](const sdk::Found& found) {
               return repository.empty() ||
                      absl::EqualsIgnoreCase(
                          JsonView(found.candidate.parameters)["repository"].text(), repository);
             }});
  // A list with a gap would pass for a list that has shrunk.
  for (const estate::Gap& gap : census.gaps)
    RETURN_IF_ERROR(Prefix(absl::StrCat(gap.what, " (", gap.where, ")"), gap.error));
  for (sdk::Found& found : census.found) {
    const sdk::Identity& identity = found.seen.identity.value();
    json::object fields = schema::MergeBeneath(found.candidate.parameters, found.seen.fields);
    fields["id"] = identity.external_name;
    if (!keep({.id = identity.id, .fields = std::move(fields)})) break;
  }
  return absl::OkStatus();
}

absl::Status List(const estate::Site& site, JsonView parameters, Keep keep) {
  const JsonView from = parameters["from"];
  const auto feed = std::ranges::find(site.backend.feeds, from["kind"].text(), &sdk::Feed::kind);
  if (from && feed == site.backend.feeds.end()) return Discover(site, from, keep);
  ASSIGN_OR_RETURN(
      const std::vector<observe::ItemPtr> listed,
      from ? feed->list(site.session, from, site.reader)
           : site.session.ListAll(parameters, site.metadata["namespace"].text(), site.reader));
  for (const observe::ItemPtr& item : listed) {
    ASSIGN_OR_RETURN(Record record, Record::Of(*item));
    if (!keep(std::move(record))) break;
  }
  return absl::OkStatus();
}

// Ties go by ID, so that a limit does not follow the order in which an API happens to list.
void Sort(JsonView order, std::vector<Record>& items) {
  const std::string_view field = order["field"].text();
  const auto rank = [&](const Record& item) {
    const JsonView value = field.empty() ? JsonView() : JsonView(item.fields).At(field);
    const json::value copy = value.Copy();
    return std::tuple(copy.is_number() ? copy.to_number<double>() : 0, value.text());
  };
  const auto tie = [](const Record& item) {
    return std::pair<size_t, std::string_view>(item.id.size(), item.id);
  };
  std::ranges::stable_sort(items, [&](const Record& a, const Record& b) {
    const bool has_a = static_cast<bool>(JsonView(a.fields).At(field));
    if (has_a != static_cast<bool>(JsonView(b.fields).At(field))) return has_a;
    if (rank(a) == rank(b)) return tie(a) < tie(b);
    return (rank(a) < rank(b)) != order["descending"].flag();
  });
}

}  // namespace

absl::StatusOr<std::vector<Record>> ReadItems(const MirrorSpec& spec, JsonView parameters,
                                              const estate::Site* site) {
  const std::optional<int64_t> limit = parameters["limit"].integer();
  const bool ordered = limit || parameters["sort"];
  std::vector<Record> items;
  const auto cut = [&] {
    Sort(parameters["sort"], items);
    if (limit && std::ssize(items) > *limit) items.resize(*limit);
  };
  // Only what may match is kept, since parsed items take several times their text. Inline items
  // keep their places, by which errors name them.
  const auto keep = [&](Record item) {
    if ((site == nullptr && !ordered) || spec.match.Pass(item.fields).value_or(true))
      items.push_back(std::move(item));
    if (limit && std::ssize(items) / 2 > *limit) cut();
    return limit || std::ssize(items) <= spec.max_children;
  };
  for (const JsonView item : parameters["items"].array()) keep({.fields = item.object()});
  if (site != nullptr) RETURN_IF_ERROR(List(*site, parameters, keep));
  if (ordered) cut();
  return items;
}

absl::Status Admit(const lifecycle::Safeguards& safeguards, JsonView metadata,
                   JsonView parameters) {
  const std::string_view ns = metadata["namespace"].text();
  return parameters["from"] ? safeguards.AdmitByName(ns, "Mirror")
                            : safeguards.Admit(ns, "Mirror", metadata["name"].text()).status();
}

}  // namespace frugal::mirror
