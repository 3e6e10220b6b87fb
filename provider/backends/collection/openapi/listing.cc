#include "provider/backends/collection/openapi/listing.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "provider/backends/collection/openapi/resources.h"
#include "provider/backends/collection/openapi/words.h"
#include "provider/base/json_values.h"

namespace frugal::collection::openapi {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr int64_t kPageSize = 100;

JsonView ParameterNamed(const Call& call, Names names) {
  const auto found = std::ranges::find_if(call.query, [&](JsonView each) {
    return absl::c_linear_search(names, Folded(each["name"].text()));
  });
  return found == call.query.end() ? JsonView() : *found;
}

json::object SchemaOf(const Document& document, JsonView parameter) {
  return document.Flat(parameter["schema"] ? parameter["schema"] : parameter);
}

// At the top of the reply, or one level down. Empty if there is none.
std::string FieldNamed(const Document& document, JsonView reply, Names names, bool descend = true) {
  const json::object flat = document.Flat(reply);
  for (const auto& [name, member] : JsonView(flat)["properties"].object()) {
    if (absl::c_linear_search(names, Folded(name))) return PointerTo("", name);
    const std::string inner = descend ? FieldNamed(document, member, names, /*descend=*/false) : "";
    if (!inner.empty()) return PointerTo("", name) + inner;
  }
  return "";
}

}  // namespace

json::object DescribeListing(const Document& document, const Call& list) {
  json::object listing;
  if (const auto held = ListIn(document, list.reply); held && !held->first.empty())
    listing["items"] = held->first;
  const JsonView page = ParameterNamed(list, {"page", "pagenumber"});
  const JsonView offset = ParameterNamed(list, {"offset", "skip", "startat"});
  const JsonView cursor =
      ParameterNamed(list, {"cursor", "pagetoken", "nexttoken", "after", "marker", "continue"});
  const std::string next = FieldNamed(
      document, list.reply,
      {"nextcursor", "nextpagetoken", "nexttoken", "endcursor", "next", "cursor", "continue"});
  json::object paging;
  if (list.links) {
    paging["type"] = "Link";
  } else if (cursor && !next.empty()) {
    paging = {{"type", "Cursor"}, {"parameter", cursor["name"].text()}, {"next", next}};
  } else if (page || offset) {
    paging = {{"type", page ? "Page" : "Offset"},
              {"parameter", (page ? page : offset)["name"].text()}};
    if (page && JsonView(SchemaOf(document, page))["default"].integer() == 0)
      paging["firstPage"] = 0;
    const std::string total =
        FieldNamed(document, list.reply, {"total", "totalcount", "totalitems"});
    if (!total.empty()) listing["total"] = total;
  }
  if (const JsonView size =
          ParameterNamed(list, {"limit", "perpage", "pagesize", "size", "maxresults"});
      size && !paging.empty()) {
    paging["size"] = std::clamp<int64_t>(
        JsonView(SchemaOf(document, size))["maximum"].integer().value_or(kPageSize), 1, kPageSize);
    paging["sizeParameter"] = size["name"].text();
  }
  if (!paging.empty()) listing["paging"] = std::move(paging);
  return listing;
}

json::object FixedQuery(const Document& document, const Call& call) {
  json::object query;
  for (const JsonView parameter : call.query) {
    const json::object schema = SchemaOf(document, parameter);
    const JsonView values = JsonView(schema)["enum"];
    const JsonView only = values.array().size() == 1 ? values.first() : JsonView(schema)["default"];
    if (parameter["required"].flag() && only) query[parameter["name"].text()] = AsText(only);
  }
  return query;
}

json::object DescribeLogin(const Document& document) {
  const JsonView root = document.root();
  std::map<int, json::object> by_preference;
  for (const auto& each :
       (root["swagger"] ? root["securityDefinitions"] : root["components"]["securitySchemes"])
           .object()) {
    const JsonView scheme = document.Resolve(each.value());
    const std::string type =
        absl::AsciiStrToLower((scheme["scheme"] ? scheme["scheme"] : scheme["type"]).text());
    const JsonView flow =
        scheme["flow"].text() == "application" ? scheme : scheme["flows"]["clientCredentials"];
    const bool in_header = type == "apikey" && scheme["in"].text() == "header";
    if (type == "bearer" ||
        (in_header && absl::EqualsIgnoreCase(scheme["name"].text(), "Authorization"))) {
      by_preference.try_emplace(0, json::object{{"type", "Bearer"}});
    } else if (flow["tokenUrl"].text().starts_with("http")) {
      by_preference.try_emplace(
          1, json::object{{"type", "OAuth2"}, {"tokenURL", flow["tokenUrl"].text()}});
    } else if (in_header) {
      by_preference.try_emplace(
          2, json::object{{"type", "Header"}, {"header", scheme["name"].text()}});
    } else if (type == "basic") {
      by_preference.try_emplace(3, json::object{{"type", "Basic"}});
    }
  }
  return by_preference.empty() ? json::object() : by_preference.begin()->second;
}

}  // namespace frugal::collection::openapi
