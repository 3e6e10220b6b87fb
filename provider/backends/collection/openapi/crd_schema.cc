#include "provider/backends/collection/openapi/crd_schema.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "provider/base/json_values.h"
#include "provider/base/text.h"
#include "re2/re2.h"

namespace frugal::collection::openapi {
namespace {

constexpr size_t kDeepest = 6;
constexpr int kMostNodes = 400;
constexpr size_t kLongestDescription = 1000;

bool Fits(std::string_view type, const json::value& value) {
  if (type == "string") return value.is_string();
  return type == "integer" ? value.is_int64() : type == "number" && value.is_number();
}

class Converter {
 public:
  explicit Converter(const Document& document) : document_(document) {}

  json::object Convert(JsonView schema) {
    const json::object flat = document_.Flat(schema);
    const std::string name(Document::NameOf(schema));
    if (++nodes_ > kMostNodes || open_.size() >= kDeepest ||
        (!name.empty() && absl::c_linear_search(open_, name)))
      return AnyValue(flat);
    open_.push_back(name);
    json::object converted = ConvertFlat(flat);
    open_.pop_back();
    return converted;
  }

 private:
  json::object ConvertFlat(JsonView flat) {
    json::object out = AnyValue(flat);
    const std::string_view type = flat["type"].text();
    if (!absl::c_linear_search(std::array<std::string_view, 6>{"object", "array", "string",
                                                               "integer", "number", "boolean"},
                               type))
      return out;
    out["type"] = type;
    if (type == "object") {
      AddMembers(flat, out);
      return out;
    }
    out.erase("x-kubernetes-preserve-unknown-fields");
    if (type == "array") out["items"] = Convert(flat["items"]);
    for (const std::string_view limit : {"minLength", "maxLength", "minItems", "maxItems"}) {
      if (flat[limit].integer() >= 0 &&
          (limit.ends_with("Items") ? type == "array" : type == "string"))
        out[limit] = flat[limit].Copy();
    }
    for (const std::string_view limit : {"minimum", "maximum"}) {
      if (Fits(type, flat[limit].Copy()) && type != "string") out[limit] = flat[limit].Copy();
    }
    // Go reads the same syntax as RE2, and a pattern with more than that is left to the API.
    const std::string_view pattern = flat["pattern"].text();
    if (type == "string" && !pattern.empty() && !absl::StrContains(pattern, "\\C") &&
        RE2(pattern, RE2::Quiet).ok())
      out["pattern"] = pattern;
    json::array values;
    std::ranges::copy_if(flat["enum"].array(), std::back_inserter(values),
                         [&](const json::value& value) { return Fits(type, value); });
    if (!values.empty()) out["enum"] = std::move(values);
    return out;
  }

  void AddMembers(JsonView flat, json::object& out) {
    json::object properties;
    for (const auto& [name, member] : flat["properties"].object()) {
      if (!JsonView(document_.Flat(member))["readOnly"].flag()) properties[name] = Convert(member);
    }
    const JsonView others = flat["additionalProperties"];
    if (properties.empty() && !others.object().empty()) {
      out.erase("x-kubernetes-preserve-unknown-fields");
      out["additionalProperties"] = Convert(others);
    }
    if (properties.empty()) return;
    if (IsEmpty(others) && !others.is_object()) out.erase("x-kubernetes-preserve-unknown-fields");
    std::set<std::string> required;
    for (const JsonView name : flat["required"].array()) {
      if (properties.contains(name.text())) required.insert(name.id());
    }
    if (!required.empty()) out["required"] = json::array(required.begin(), required.end());
    out["properties"] = std::move(properties);
  }

  const Document& document_;
  std::vector<std::string> open_;
  int nodes_ = 0;
};

}  // namespace

json::object AnyValue(JsonView flat) {
  json::object out;
  const std::string_view text = absl::StripAsciiWhitespace(
      (flat["description"] ? flat["description"] : flat["title"]).text());
  if (!text.empty()) out["description"] = CutAtCharacter(text, kLongestDescription);
  out["x-kubernetes-preserve-unknown-fields"] = true;
  return out;
}

json::object ToCrdSchema(const Document& document, JsonView schema) {
  return Converter(document).Convert(schema);
}

}  // namespace frugal::collection::openapi
