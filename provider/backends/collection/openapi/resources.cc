#include "provider/backends/collection/openapi/resources.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "provider/backends/collection/openapi/words.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "re2/re2.h"

namespace frugal::collection::openapi {
namespace {

constexpr size_t kLongestKind = 55;  // With "List" or a plural's ending, a name has at most 63.

bool EndsInParameter(std::string_view path) {
  static constexpr LazyRE2 kEnd = {R"(/\{[^{}/]+\}/?$)"};
  return RE2::PartialMatch(path, *kEnd);
}

std::string Above(std::string_view path) {
  path = absl::StripSuffix(path, "/");
  return std::string(path.substr(0, path.rfind('/')));
}

// An override gives a path, "METHOD path", or false for none.
absl::Status Redirect(const Document& document, JsonView given,
                      std::initializer_list<std::string_view> usual, Call& call) {
  if (!given) return absl::OkStatus();
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(given.text(), absl::MaxSplits(' ', 1));
  const std::string method = absl::AsciiStrToUpper(parts.first);
  call = given.text().empty()   ? Call()
         : parts.second.empty() ? document.CallOf(parts.first, usual)
                                : document.CallOf(parts.second, {method});
  if (call || given.text().empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the overrides name \"", given.text(), "\", which the document does not have"));
}

absl::StatusOr<Resource> Examine(const Document& document, const std::string& path,
                                 JsonView override) {
  Resource resource{.path = path,
                    .singleton = !EndsInParameter(path),
                    .get = document.CallOf(path, {"GET"}),
                    .update = document.CallOf(path, {"PATCH", "PUT", "POST"}),
                    .remove = document.CallOf(path, {"DELETE"}),
                    .override = override};
  if (!resource.singleton) {
    // The list may have the same path as something else, but for its last slash.
    const std::string above = Above(path);
    resource.list =
        document.CallOf(document.paths().contains(above + "/") ? above + "/" : above, {"GET"});
    if (EndsInParameter(above) || (resource.list.reply && !ListIn(document, resource.list.reply)))
      resource.list = {};
    if (!EndsInParameter(above)) resource.create = document.CallOf(above, {"POST"});
    if (!resource.create) resource.create = document.CallOf(path, {"PUT", "POST"});
    if (const Call put = document.CallOf(path, {"PATCH", "PUT"});
        resource.create.path == path && put)
      resource.update = put;
  }
  // A path that only answers yes or no cannot give what the list does.
  if (const auto list = ListIn(document, resource.list.reply);
      list && !resource.get.reply && document.Flat(list->second).contains("properties"))
    resource.get = {};
  RETURN_IF_ERROR(Redirect(document, override["list"], {"GET"}, resource.list));
  RETURN_IF_ERROR(Redirect(document, override["get"], {"GET"}, resource.get));
  RETURN_IF_ERROR(Redirect(document, override["create"], {"POST", "PUT"}, resource.create));
  RETURN_IF_ERROR(
      Redirect(document, override["update"], {"PATCH", "PUT", "POST"}, resource.update));
  RETURN_IF_ERROR(Redirect(document, override["delete"], {"DELETE"}, resource.remove));
  return resource;
}

// Empty if it can be managed.
std::string_view Unfitness(const Document& document, const Resource& resource) {
  static constexpr LazyRE2 kPlain = {R"((/([\w.~:@-]+|\{[A-Za-z_][\w.-]*\}))+/?)"};
  if (!RE2::FullMatch(resource.path, *kPlain))
    return "its path has a part that is neither a word nor a parameter";
  if (resource.singleton) {
    const bool settings = resource.get && resource.update &&
                          !ListIn(document, resource.get.reply) &&
                          JsonView(document.Flat(resource.update.request))["properties"];
    return settings ? "" : "it is a list or an action, with no path for one item";
  }
  if (!resource.create)
    return "nothing creates it; name a `create` in the overrides if something does";
  if (!resource.get && !resource.list) return "nothing reads it back";
  if (!resource.remove && !resource.create.request) return "it is an action, which takes no fields";
  if (resource.create.takes_other)
    return "it is created from a file, or from form fields with no schema";
  return "";
}

// Each takes as many of its path's last words as tell it from the others.
absl::Status Name(std::vector<Resource>& resources) {
  std::vector<std::vector<std::string>> words;
  for (const Resource& resource : resources) {
    std::vector<std::string>& own = words.emplace_back();
    for (const std::string_view segment : absl::StrSplit(resource.path, '/', absl::SkipEmpty())) {
      if (!segment.starts_with('{')) own.push_back(SingularInCamelCase(segment));
    }
  }
  const auto name_of = [&](size_t i, size_t count) {
    if (resources[i].override["kind"]) return resources[i].override["kind"].id();
    return absl::StrJoin(words[i].end() - static_cast<ptrdiff_t>(std::min(count, words[i].size())),
                         words[i].end(), "");
  };
  std::set<std::string> taken;
  for (size_t count = 1;
       std::ranges::any_of(resources, [](const Resource& each) { return each.kind.empty(); });
       ++count) {
    std::map<std::string, int> wanted;
    for (size_t i = 0; i < resources.size(); ++i)
      wanted[LowerPlural(name_of(i, count))] += resources[i].kind.empty() ? 1 : 0;
    for (size_t i = 0; i < resources.size(); ++i) {
      Resource& resource = resources[i];
      std::string name = name_of(i, count);
      const bool given = resource.override["kind"].present();
      const bool last = count >= words[i].size();
      if (!resource.kind.empty() ||
          (!given && !last &&
           (name.empty() || wanted[LowerPlural(name)] > 1 || taken.contains(LowerPlural(name)))))
        continue;
      // An override's name goes before one that merely comes first.
      if (!given && count == 1 && wanted[LowerPlural(name)] > 1) continue;
      static constexpr LazyRE2 kKind = {"[A-Z][A-Za-z0-9]{0,54}"};
      if (given && (!RE2::FullMatch(name, *kKind) || taken.contains(LowerPlural(name))))
        return absl::InvalidArgumentError(
            absl::StrCat("the overrides' kind \"", name,
                         "\" is given twice, or is not a word such as BranchRule"));
      const std::string stem = name.empty() ? "Root" : name.substr(0, kLongestKind - 4);
      name = given ? name : stem;
      for (int number = 2; !taken.insert(LowerPlural(name)).second; ++number)
        name = absl::StrCat(stem, number);
      resource.kind = name;
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<std::pair<std::string, json::value>> ListIn(const Document& document,
                                                          JsonView reply) {
  const json::object flat = document.Flat(reply);
  if (JsonView(flat)["type"].text() == "array")
    return std::pair("", JsonView(flat)["items"].Copy());
  // A wrapper has one list, and little else but counts and links.
  static constexpr LazyRE2 kAside = {
      "(?i).*(total|count|next|prev|page|paging|pagination|cursor|offset|limit|size|meta|link|more|"
      "info|success|object|error).*|ok|url|kind"};
  std::optional<std::pair<std::string, json::value>> list;
  for (const auto& [name, member] : JsonView(flat)["properties"].object()) {
    const json::object inner = document.Flat(member);
    const bool is_list = JsonView(inner)["type"].text() == "array";
    if (RE2::FullMatch(name, *kAside) &&
        !(is_list && name.ends_with("s") && !name.ends_with("links") && !name.ends_with("errors")))
      continue;
    if (!is_list || list) return std::nullopt;
    list.emplace(PointerTo("", name), JsonView(inner)["items"].Copy());
  }
  return list;
}

absl::StatusOr<std::vector<Resource>> FindResources(const Document& document, JsonView overrides,
                                                    LeftOut& left_out) {
  std::map<std::string, JsonView> by_path;
  for (const auto& [path, override] : overrides["resources"].object()) {
    const std::string found = document.Find(path);
    if (found.empty())
      return absl::InvalidArgumentError(absl::StrCat("the overrides name the path ",
                                                     std::string_view(path),
                                                     ", which the document does not have"));
    by_path[found] = override;
  }
  std::set<std::string> paths;
  std::set<std::string> holders;
  for (const auto& path : document.paths()) {
    paths.emplace(path.key());
    if (EndsInParameter(path.key())) holders.insert(Above(path.key()));
  }
  std::vector<Resource> resources;
  for (const std::string& path : paths) {
    const JsonView override = by_path[path];
    if (override["skip"].flag() || (!override && !EndsInParameter(path) &&
                                    holders.contains(std::string(absl::StripSuffix(path, "/")))))
      continue;
    ASSIGN_OR_RETURN(Resource resource, Examine(document, path, override));
    if (const std::string_view why = Unfitness(document, resource); why.empty()) {
      resources.push_back(std::move(resource));
    } else {
      left_out.emplace_back(why, path);
    }
  }
  RETURN_IF_ERROR(Name(resources));
  return resources;
}

}  // namespace frugal::collection::openapi
