// Reads a collection from a ProviderConfig, and checks it.
#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "provider/backends/collection/client/definition.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"

namespace frugal::collection {
namespace {

std::string Or(JsonView value, std::string_view otherwise) {
  return std::string(value ? value.text() : otherwise);
}

std::vector<std::string> Pointers(JsonView several, JsonView one, std::string_view otherwise) {
  if (several.first()) return Strings(several);
  return one || !otherwise.empty() ? std::vector{Or(one, otherwise)} : std::vector<std::string>();
}

absl::StatusOr<std::vector<Match>> ParseMatches(JsonView list) {
  std::vector<Match> tests;
  for (const JsonView each : list.array()) {
    const Match& test = tests.emplace_back(
        each["field"].id(), std::make_shared<const RE2>(each["regex"].text(), RE2::Quiet));
    if (!test.regex->ok())
      return absl::InvalidArgumentError(absl::StrFormat(
          "the regex for %s is not an RE2 pattern: %s", test.field, test.regex->error()));
  }
  return tests;
}

// `words` are the placeholders that it may hold. "/" among them stands for any field.
absl::StatusOr<Action> ParseAction(JsonView spec, std::string_view name, Action action,
                                   const std::vector<std::string>& words) {
  action.method = Or(spec["method"], action.method);
  action.wrap = Or(spec["wrap"], action.wrap);
  action.reply = Or(spec[name == "list" ? "items" : "item"], action.reply);
  const std::string path(absl::StripAsciiWhitespace(Or(spec["path"], action.path)));
  const bool rooted = path.empty() || path.starts_with('/') || path.starts_with('?');
  action.path = absl::StrCat(rooted ? "" : "/", path);
  action.disabled = spec["disabled"].flag();
  action.headers = spec["headers"].object();
  action.query = spec["query"].object();
  action.form = spec["encoding"].text() == "Form";
  action.raw = spec["raw"].id();
  action.omit = Strings(spec["omit"]);
  action.rename = spec["rename"].object();
  if (spec["encoding"].text() == "Raw" && action.raw.empty())
    return absl::InvalidArgumentError(absl::StrCat(name, ".encoding Raw needs ", name, ".raw"));
  if (spec["body"] && name != "list") {
    absl::StatusOr<json::object> body = ParseJsonObject(spec["body"].text());
    RETURN_IF_ERROR(Prefix(absl::StrCat(name, ".body"), body.status()));
    action.body = *std::move(body);
  }

  const std::string bare = WithoutPlaceholders(action.path);
  static constexpr LazyRE2 kUnfit = {R"([^!-~]|[{}#\\]|^[^?]*://)"};
  if (RE2::PartialMatch(bare, *kUnfit) || HasDotSegment(bare)) {
    return absl::InvalidArgumentError(absl::StrCat(
        name, R"(.path must be a percent-encoded path under the base URL, without ".." or "#")"));
  }
  for (const std::string& used : PlaceholdersIn(absl::StrCat(
           action.path, json::serialize(json::value{action.headers, action.query, action.body})))) {
    if (absl::c_linear_search(words, used.starts_with('/') ? "/" : used) ||
        absl::c_linear_search(words, used))
      continue;
    return absl::InvalidArgumentError(
        absl::StrFormat("%s has the placeholder {%s}, but can have only these: %s", name, used,
                        absl::StrJoin(words, ", ", [](std::string* out, const std::string& word) {
                          absl::StrAppend(out, "{", word == "/" ? "/pointer" : word, "}");
                        })));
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

// The parents are the other words in what lists the items, or else in what reads one.
absl::Status ParseParents(JsonView spec, Definition& out) {
  const JsonView source = spec[out.singleton || spec["list"]["disabled"].flag() ? "get" : "list"];
  const auto find = [&](std::string_view name) {
    return std::ranges::find(out.parents, name, &Parent::name);
  };
  for (const std::string& name : PlaceholdersIn(absl::StrCat(
           source["path"].text(),
           json::serialize(json::value{source["query"].object(), source["headers"].object()})))) {
    if (name != "id" && name != "key" && name != "etag" && !name.starts_with('/') &&
        find(name) == out.parents.end())
      out.parents.push_back({name});
  }
  for (const JsonView each : spec["parents"].array()) {
    const auto parent = find(each["name"].text());
    if (parent == out.parents.end())
      return absl::InvalidArgumentError(absl::StrFormat(
          "parents has %1$s, but no path that finds the items has {%1$s}; correct one",
          each["name"].text()));
    *parent = {parent->name, Strings(each["values"]), each["pattern"].id(), each["collection"].id(),
               each["field"].id()};
    if (const RE2 pattern(absl::StrReplaceAll(parent->pattern, {{"${namespace}", "x"}}),
                          RE2::Quiet);
        !pattern.ok())
      return absl::InvalidArgumentError(absl::StrFormat(
          "the pattern of parent %s is not an RE2 pattern: %s", parent->name, pattern.error()));
  }
  return absl::OkStatus();
}

absl::Status ParseActions(JsonView spec, Definition& out) {
  std::vector<std::string> words;
  for (const Parent& parent : out.parents) words.push_back(parent.name);
  ASSIGN_OR_RETURN(out.list, ParseAction(spec["list"], "list", {"GET", out.name}, words));
  std::string root = out.list.path.substr(0, out.list.path.find('?'));
  out.list.disabled = out.list.disabled || out.singleton;
  // An API that ends its list's path with a slash ends its items' so too.
  std::string one = root + (root.size() > 1 && root.ends_with('/') ? "{id}/"
                            : root == "/"                          ? "{id}"
                                                                   : "/{id}");
  if (out.singleton) one = root;
  words.emplace_back("id");
  words.insert(words.end(), out.id_fields.begin(), out.id_fields.end());
  ASSIGN_OR_RETURN(out.get, ParseAction(spec["get"], "get", {"GET", one}, words));
  words.emplace_back("/");
  if (!out.key_fields.empty()) words.emplace_back("key");
  const Action create = out.list.disabled ? Action{"PUT", out.get.path, "", out.get.reply}
                                          : Action{"POST", root, "", out.get.reply};
  ASSIGN_OR_RETURN(out.create, ParseAction(spec["create"], "create", create, words));
  words.emplace_back("etag");
  ASSIGN_OR_RETURN(out.update, ParseAction(spec["update"], "update",
                                           {"PATCH", out.get.path, out.create.wrap}, words));
  ASSIGN_OR_RETURN(out.remove,
                   ParseAction(spec["delete"], "delete", {"DELETE", out.get.path}, words));
  ASSIGN_OR_RETURN(out.operation.ask, ParseAction(spec["operation"], "operation", {"GET"}, words));
  if (out.list.disabled && out.get.disabled)
    return absl::InvalidArgumentError(
        "with neither a list nor a get, nothing can be read; enable one");
  if (out.singleton) {
    out.create.disabled = !spec["create"];
    out.remove.disabled = out.remove.disabled || !spec["delete"];
    return absl::OkStatus();
  }
  const auto says_which = [&](const Action& action) {
    return std::ranges::any_of(
        PlaceholdersIn(
            absl::StrCat(action.path, json::serialize(json::value{action.query, action.body}))),
        [](const std::string& name) {
          return name == "id" || name == "key" || name.starts_with('/');
        });
  };
  if (!says_which(out.get) || !(out.remove.disabled || says_which(out.remove))) {
    return absl::InvalidArgumentError(
        "get.path and delete.path must say which item is meant; put {id} in them");
  }
  out.client_chooses_id =
      out.list.disabled ||
      std::ranges::any_of(PlaceholdersIn(out.create.path), [&](const std::string& name) {
        return name == "id" || absl::c_linear_search(out.id_fields, name);
      });
  return absl::OkStatus();
}

absl::Status ParseStates(JsonView spec, Definition& out) {
  for (const JsonView status : spec["gone"]["statuses"].array())
    out.gone_statuses.push_back(status.integer().value_or(0));
  ASSIGN_OR_RETURN(out.gone, ParseMatches(spec["gone"]["when"]));
  ASSIGN_OR_RETURN(out.ready, ParseMatches(spec["ready"]));
  ASSIGN_OR_RETURN(out.failed, ParseMatches(spec["failed"]));
  const JsonView operation = spec["operation"];
  ASSIGN_OR_RETURN(out.operation.done, ParseMatches(operation["done"]));
  ASSIGN_OR_RETURN(out.operation.failed, ParseMatches(operation["failed"]));
  out.operation.message = operation["message"].id();
  if (operation && (!absl::ParseDuration(Or(operation["timeout"], "1m"), &out.operation.timeout) ||
                    out.operation.timeout > absl::Minutes(10))) {
    return absl::InvalidArgumentError("operation.timeout must be a duration of at most 10m");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Definition> Definition::Parse(JsonView spec) {
  const JsonView list = spec["list"];
  Definition out{.name = spec["name"].id(),
                 .kind = spec["kind"].id(),
                 .id_fields = Pointers(spec["idFields"], spec["id"], "/id"),
                 .key_fields = Pointers(spec["keyFields"], spec["key"], ""),
                 .ignore = Strings(spec["ignore"]),
                 .list_body = list["body"].id(),
                 .omitted_when_empty = list["omittedWhenEmpty"].flag(),
                 .not_found_is_empty = list["notFoundIsEmpty"].flag(),
                 .is_map = list["map"].flag(),
                 .summary = list["summary"].flag(),
                 .trim_suffix = list["trimSuffix"].id(),
                 .paging = ParsePaging(list),
                 .singleton = spec["singleton"].flag(),
                 .slash_is_a_name = spec["slashIsAName"].flag(),
                 .ids_never_reused = spec["idsNeverReused"].flag(),
                 .immutable = Strings(spec["immutable"]),
                 .sets = Strings(spec["sets"]),
                 .write_only = Strings(spec["writeOnly"]),
                 .exact = Strings(spec["exact"])};
  for (const auto parse : {ParseParents, ParseActions, ParseStates})
    RETURN_IF_ERROR(Prefix("collection " + out.name, parse(spec, out)));
  out.immutable.insert(out.immutable.end(), out.update.omit.begin(), out.update.omit.end());
  const std::string send = Or(spec["update"]["send"], out.update.method == "PUT" ? "Whole" : "");
  if (send == "Whole") out.send = Send::kWhole;
  if (send == "Declared" || !out.update.raw.empty()) out.send = Send::kDeclared;
  return out;
}

}  // namespace frugal::collection
