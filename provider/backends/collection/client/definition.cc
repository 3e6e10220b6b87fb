#include "provider/backends/collection/client/definition.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/http/url.h"
#include "provider/sdk/channel.h"

namespace frugal::collection {
namespace {

std::string Joined(const std::vector<std::string>& pointers, JsonView item) {
  if (pointers.size() == 1) return item.At(pointers.front()).id();
  std::vector<std::string> parts;
  for (const std::string& pointer : pointers) {
    const JsonView part = item.At(pointer);
    if (part.id().empty() && part.Copy() != "") return "";
    parts.push_back(absl::StrReplaceAll(part.id(), {{"%", "%25"}, {":", "%3A"}}));
  }
  return absl::StrJoin(parts, ":");
}

}  // namespace

bool Action::needs_item() const {
  const std::vector<std::string> names =
      PlaceholdersIn(absl::StrCat(path, json::serialize(json::value{headers, query, body})));
  return std::ranges::any_of(
      names, [](const std::string& name) { return name == "etag" || name.starts_with('/'); });
}

bool Match::Passes(JsonView item) const {
  return item.At(field).present() && RE2::FullMatch(AsText(item.At(field)), *regex);
}

const Match* FirstThat(bool passes, const std::vector<Match>& tests, JsonView item) {
  const auto found =
      std::ranges::find_if(tests, [&](const Match& test) { return test.Passes(item) == passes; });
  return found == tests.end() ? nullptr : &*found;
}

std::string Definition::IdOf(JsonView item) const {
  return singleton ? name : Joined(id_fields, item);
}
std::string Definition::KeyOf(JsonView item) const { return Joined(key_fields, item); }

void Definition::PutId(std::string_view id, json::value& item) const {
  if (singleton) return;
  const std::vector<std::string_view> parts =
      absl::StrSplit(id, absl::MaxSplits(':', static_cast<int>(id_fields.size()) - 1));
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string part = id_fields.size() == 1
                                 ? std::string(id)
                                 : absl::StrReplaceAll(parts[i], {{"%25", "%"}, {"%3A", ":"}});
    if (!JsonView(item).At(id_fields[i])) Put(item, id_fields[i], json::string(part)).IgnoreError();
  }
}

std::string Definition::Path() const {
  const std::string& path = list.disabled ? get.path : list.path;
  return path.substr(0, path.find('?'));
}

std::optional<Place> Place::Of(const Definition& collection, std::string_view query) {
  const http::Url url{.query = std::string(absl::StripPrefix(query, "?"))};
  Place place{&collection};
  for (const Parent& parent : collection.parents) {
    std::optional<std::string> value = url.Parameter(parent.name);
    if (!value) return std::nullopt;
    place.parents[parent.name] = *std::move(value);
  }
  return place;
}

absl::StatusOr<Place> Place::Given(const Definition& collection, Parents parents) {
  bool fits = parents.size() == collection.parents.size();
  std::vector<std::string_view> names;
  for (const Parent& parent : collection.parents) {
    names.push_back(parent.name);
    fits = fits && !parents[parent.name].empty();
  }
  if (fits) return Place{&collection, std::move(parents)};
  if (names.empty())
    return absl::InvalidArgumentError(
        absl::StrCat("collection ", collection.name, " has no parents; remove them"));
  return absl::InvalidArgumentError(
      absl::StrFormat("collection %s lies under %s; give each of those parents once",
                      collection.name, absl::StrJoin(names, " and ")));
}

std::string Place::Query() const {
  std::string query;
  for (const auto& [name, value] : parents)
    absl::StrAppend(&query, query.empty() ? "?" : "&", name, "=", http::Escape(value));
  return query;
}

Values Place::ValuesFor(std::string_view id) const {
  Values values{.words = parents};
  values.words["id"] = id;
  return values;
}

std::vector<std::string> Place::Names() const {
  std::vector<std::string> names = {collection->name};
  for (const Parent& parent : collection->parents) names.push_back(parents.at(parent.name));
  return names;
}

absl::Status Place::CheckAllowed(std::string_view ns) const {
  for (const Parent& parent : collection->parents) {
    const std::string& value = parents.at(parent.name);
    const std::string pattern = absl::StrReplaceAll(
        parent.pattern, {{"${namespace}", ns.empty() ? "[a-z0-9-]+" : RE2::QuoteMeta(ns)}});
    if ((parent.values.empty() || absl::c_linear_search(parent.values, value)) &&
        (pattern.empty() || RE2::FullMatch(value, RE2(pattern, RE2::Quiet))))
      continue;
    return absl::FailedPreconditionError(
        absl::StrFormat("the config does not allow \"%s\" as the %s of collection %s; use another, "
                        "or ask the config's owner",
                        absl::CHexEscape(value), parent.name, collection->name));
  }
  return absl::OkStatus();
}

// A number that neither an integer nor a double can hold travels as a string behind a NUL.
absl::StatusOr<json::value> Definition::ParseReply(std::string_view text,
                                                   json::storage_ptr storage) const {
  RETURN_IF_ERROR(sdk::CheckReplySize(text));
  if (!verbatim) return ParseJson(text, std::move(storage));
  static const LazyRE2 kNextNumber = {R"(((?:[^"\d-]|"(?:[^"\\]|\\.)*")*)(-?\d[\d.eE+-]*))",
                                      RE2::Latin1};
  std::string shielded;
  std::string_view before;
  std::string_view number;
  while (RE2::Consume(&text, *kNextNumber, &before, &number)) {
    int64_t integer = 0;
    const bool exact = number.size() <= 15 || absl::SimpleAtoi(number, &integer);
    absl::StrAppend(&shielded, before, exact ? "" : R"("\u0000#)", number, exact ? "" : "\"");
  }
  return ParseJson(shielded.append(text), std::move(storage));
}

std::string WithExactNumbers(std::string text) {
  static constexpr LazyRE2 kShielded = {R"re("\\u0000#(-?\d[\d.eE+-]*)")re"};
  RE2::GlobalReplace(&text, *kShielded, R"(\1)");
  return text;
}

observe::Item Definition::ToItem(JsonView item) const {
  observe::Item kept{.id = IdOf(item), .name = KeyOf(item)};
  if (ignore.empty() || verbatim || !item.is_object()) {
    kept.fields = CanonicalText(item.object());
  } else {
    json::value copy = item.Copy();
    for (const std::string& pointer : ignore) Erase(copy, pointer);
    kept.fields = CanonicalText(copy);
  }
  kept.fields.shrink_to_fit();
  if (kept.name.empty()) kept.name = Nameless(kept.id.empty() ? Digest(kept.fields, 16) : kept.id);
  return kept;
}

std::string Nameless(std::string_view id) { return absl::StrCat("\n", id); }

}  // namespace frugal::collection
