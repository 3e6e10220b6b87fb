#include "provider/backends/collection/client/shaping.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::collection {
namespace {

void AddPair(std::string_view name, std::string_view value, std::string& pairs) {
  absl::StrAppend(&pairs, pairs.empty() ? "" : "&", http::Escape(name), "=", http::Escape(value));
}

// A list repeats its name, and an object's members go in brackets.
void AddToForm(const std::string& name, const json::value& value, std::string& form) {
  if (value.is_primitive())
    AddPair(name, value.is_null() ? "" : WithExactNumbers(AsText(value)), form);
  for (const json::value& element : JsonView(value).array()) AddToForm(name, element, form);
  for (const auto& [key, member] : JsonView(value).object())
    AddToForm(name.empty() ? std::string(key) : absl::StrCat(name, "[", std::string_view(key), "]"),
              member, form);
}

// Unlike a merge patch, it keeps a null that is declared.
void PutBeneath(json::object& body, const json::object& defaults) {
  for (const auto& [key, value] : defaults) {
    json::value& present = body.emplace(key, value).first->value();
    if (present.is_object() && value.is_object())
      PutBeneath(present.get_object(), value.get_object());
  }
}

absl::StatusOr<json::value> BodyOf(const Action& action, const Values& values, json::value fields) {
  json::value defaults = action.body;
  RETURN_IF_ERROR(FillJson(defaults, values));
  if (fields.is_null()) return action.body.empty() ? nullptr : defaults;
  for (const std::string& pointer : action.omit) Erase(fields, pointer);
  const json::value as_read = fields;
  for (const auto& rename : action.rename) Erase(fields, rename.key());
  for (const auto& [from, to] : action.rename) {
    if (const JsonView value = JsonView(as_read).At(from); value.present())
      RETURN_IF_ERROR(Put(fields, JsonView(to).text(), value.Copy()));
  }
  // A wrapper that starts with /0 is a list of one.
  const bool listed = action.wrap == "/0" || action.wrap.starts_with("/0/");
  json::value body = json::object();
  RETURN_IF_ERROR(Put(body, action.wrap.substr(listed ? 2 : 0), std::move(fields)));
  PutBeneath(body.as_object(), defaults.as_object());
  return listed ? json::array(1, body) : body;
}

}  // namespace

absl::StatusOr<Shaped> Shape(const Definition& collection, const Action& action,
                             const Values& values, json::value fields) {
  Shaped shaped;
  ASSIGN_OR_RETURN(shaped.path, FillPath(action.path, values, collection.slash_is_a_name));
  std::string query;
  for (const auto& [name, value] : action.query) {
    ASSIGN_OR_RETURN(const std::string text, FillText(JsonView(value).text(), values));
    AddPair(name, text, query);
  }
  if (!query.empty())
    absl::StrAppend(&shaped.path, absl::StrContains(shaped.path, '?') ? "&" : "?", query);

  std::string_view type;  // JSON needs no saying.
  if (!action.raw.empty() && !fields.is_null()) {
    type = "text/plain; charset=utf-8";
    const JsonView text = JsonView(fields).At(action.raw);
    if (!text)
      return absl::InvalidArgumentError(
          absl::StrCat("the body is the field ", action.raw, "; declare it"));
    shaped.body = AsText(text);
  } else {
    ASSIGN_OR_RETURN(const json::value body, BodyOf(action, values, std::move(fields)));
    if (action.form) type = "application/x-www-form-urlencoded";
    if (action.form && !body.is_null()) AddToForm("", body, shaped.body);
    if (!action.form && !body.is_null()) shaped.body = WithExactNumbers(CanonicalText(body));
  }
  if (!type.empty()) shaped.headers.emplace_back("Content-Type", type);
  for (const auto& [name, value] : action.headers) {
    ASSIGN_OR_RETURN(std::string text, FillText(JsonView(value).text(), values));
    if (!std::ranges::all_of(text, absl::ascii_isprint))
      return absl::InvalidArgumentError(
          absl::StrCat("the header ", std::string_view(name),
                       " would not be one line of ASCII; correct its value"));
    shaped.headers.emplace_back(name, std::move(text));
  }
  return shaped;
}

}  // namespace frugal::collection
