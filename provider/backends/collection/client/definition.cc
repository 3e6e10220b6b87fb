#include "provider/backends/collection/client/definition.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/http/url.h"
#include "provider/sdk/channel.h"
#include "re2/re2.h"

namespace frugal::collection {
namespace {

// Servers differ in whether they decode a path before they resolve it, so escaping is not enough.
constexpr LazyRE2 kDotSegment = {R"((?i)(^|[/\\])(\.|%2e){1,2}($|[/\\;?]))"};

std::string Or(JsonView value, std::string_view otherwise) {
  return std::string(value ? value.text() : otherwise);
}

absl::StatusOr<Action> ParseAction(JsonView collection, std::string_view name, Action action,
                                   const std::vector<std::string_view>& placeholders) {
  const JsonView spec = collection[name];
  action.method = Or(spec["method"], action.method);
  action.wrap = Or(spec["wrap"], action.wrap);
  action.reply = Or(spec[name == "list" ? "items" : "item"], action.reply);
  const std::string path(absl::StripAsciiWhitespace(Or(spec["path"], action.path)));
  const bool rooted = path.empty() || path.starts_with('/') || path.starts_with('?');
  action.path = absl::StrCat(rooted ? "" : "/", path);

  std::string bare = action.path;
  for (const std::string_view known : placeholders) absl::StrReplaceAll({{known, "x"}}, &bare);
  static constexpr LazyRE2 kUnfit = {R"([^!-~]|[{}#\\]|^[^?]*://)"};
  if (RE2::PartialMatch(bare, *kUnfit) || RE2::PartialMatch(bare, *kDotSegment)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s.path must be a percent-encoded path under the base URL, without \"..\" or \"#\", and "
        "with no placeholder%s%s",
        name, placeholders.empty() ? "" : " but ", absl::StrJoin(placeholders, " and ")));
  }
  return action;
}

Paging ParsePaging(JsonView list) {
  const JsonView spec = list["paging"];
  const std::string_view type = spec["type"].text();
  return {.type = type == "Link"     ? Paging::Type::kLink
                  : type == "Cursor" ? Paging::Type::kCursor
                  : type == "Page"   ? Paging::Type::kPage
                  : type == "Offset" ? Paging::Type::kOffset
                                     : Paging::Type::kUnstated,
          .parameter = Or(spec["parameter"], absl::AsciiStrToLower(type)),
          .next = Or(spec["next"], ""),
          .first_page = spec["firstPage"].integer().value_or(1),
          .size = spec["size"].integer().value_or(0),
          .size_parameter = Or(spec["sizeParameter"], "limit"),
          .total = Or(list["total"], ""),
          .total_header = Or(list["totalHeader"], "")};
}

absl::Status ParseActions(JsonView spec, Definition& out) {
  ASSIGN_OR_RETURN(out.list, ParseAction(spec, "list", {"GET", out.name}, {}));
  const std::string root = out.Path();
  // An API that ends its list's path with a slash ends its items' so too.
  const std::string one = root + (root.size() > 1 && root.ends_with('/') ? "{id}/"
                                  : root == "/"                          ? "{id}"
                                                                         : "/{id}");
  std::vector<std::string_view> names = {"{id}"};
  ASSIGN_OR_RETURN(out.get, ParseAction(spec, "get", {"GET", one}, names));
  if (!out.key.empty()) names.emplace_back("{key}");
  ASSIGN_OR_RETURN(out.create,
                   ParseAction(spec, "create", {"POST", root, "", out.get.reply}, names));
  ASSIGN_OR_RETURN(out.update,
                   ParseAction(spec, "update", {"PATCH", out.get.path, out.create.wrap}, names));
  ASSIGN_OR_RETURN(out.remove, ParseAction(spec, "delete", {"DELETE", out.get.path}, names));
  if (!absl::StrContains(out.get.path, "{id}") || !absl::StrContains(out.remove.path, '{')) {
    return absl::InvalidArgumentError(
        "get.path and delete.path must say which item is meant; put {id} in them");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> Action::PathFor(std::string_view id, std::string_view key) const {
  for (const auto& [placeholder, value] : {std::pair("{id}", id), std::pair("{key}", key)}) {
    if (!absl::StrContains(path, placeholder)) continue;
    if (value.empty() || value.starts_with('/') || RE2::PartialMatch(value, *kDotSegment)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "\"%s\" cannot stand for %s in %s, since it could lead to another path; use a value that "
          "is not empty and has no leading slash or \"..\" segment",
          absl::CHexEscape(value), placeholder, path));
    }
  }
  return absl::StrReplaceAll(path, {{"{id}", http::Escape(id)}, {"{key}", http::Escape(key)}});
}

absl::StatusOr<Definition> Definition::Parse(JsonView spec) {
  Definition out{.name = Or(spec["name"], ""),
                 .id = Or(spec["id"], "/id"),
                 .key = Or(spec["key"], ""),
                 .ignore = Strings(spec["ignore"]),
                 .list_body = Or(spec["list"]["body"], ""),
                 .omitted_when_empty = spec["list"]["omittedWhenEmpty"].flag(),
                 .paging = ParsePaging(spec["list"]),
                 .has_get = !spec["get"]["disabled"].flag(),
                 .ids_never_reused = spec["idsNeverReused"].flag()};
  RETURN_IF_ERROR(Prefix("collection " + out.name, ParseActions(spec, out)));
  const std::string send = Or(spec["update"]["send"], out.update.method == "PUT" ? "Whole" : "");
  if (send == "Whole") out.send = Send::kWhole;
  if (send == "Declared") out.send = Send::kDeclared;
  return out;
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
