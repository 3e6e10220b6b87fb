#include "provider/backends/collection/client/placeholders.h"

#include "absl/functional/function_ref.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/http/url.h"
#include "re2/re2.h"

namespace frugal::collection {
namespace {

constexpr LazyRE2 kPlaceholder = {R"(\{(\+?)([A-Za-z_][\w.-]*|/[^{}]*)\})"};

using Speller = absl::FunctionRef<absl::StatusOr<std::string>(
    std::string_view name, const std::string& value, bool keeps_slashes)>;

absl::Status Missing(std::string_view name) {
  return absl::InvalidArgumentError(
      absl::StrFormat("there is no value for {%s}; declare it, or correct the collection", name));
}

absl::StatusOr<std::string> Fill(std::string_view text, const Values& values, Speller spell) {
  std::string filled;
  std::array<std::string_view, 3> parts;
  while (kPlaceholder->Match(text, 0, text.size(), RE2::UNANCHORED, parts.data(), parts.size())) {
    const json::value value = values.Of(parts[2]);
    if (value.is_null()) return Missing(parts[2]);
    ASSIGN_OR_RETURN(const std::string spelt, spell(parts[2], AsText(value), !parts[1].empty()));
    const size_t start = parts[0].data() - text.data();
    absl::StrAppend(&filled, text.substr(0, start), spelt);
    text.remove_prefix(start + parts[0].size());
  }
  return filled.append(text);
}

}  // namespace

json::value Values::Of(std::string_view name) const {
  if (const auto word = words.find(name); word != words.end()) return json::string(word->second);
  for (const JsonView each : fields) {
    if (name.starts_with('/') && each.At(name)) return each.At(name).Copy();
  }
  return nullptr;
}

std::vector<std::string> PlaceholdersIn(std::string_view text) {
  std::vector<std::string> names;
  for (std::string name; RE2::FindAndConsume(&text, *kPlaceholder, nullptr, &name);)
    names.push_back(name);
  return names;
}

std::string WithoutPlaceholders(std::string_view text) {
  std::string bare(text);
  RE2::GlobalReplace(&bare, *kPlaceholder, "x");
  return bare;
}

// Servers differ in whether they decode a path before they resolve it, so escaping is not enough.
bool HasDotSegment(std::string_view path) {
  static constexpr LazyRE2 kDotSegment = {R"((?i)(^|[/\\])(\.|%2e){1,2}($|[/\\;?]))"};
  return RE2::PartialMatch(path, *kDotSegment);
}

absl::StatusOr<std::string> FillText(std::string_view text, const Values& values) {
  return Fill(text, values, [](std::string_view, const std::string& value, bool) { return value; });
}

absl::StatusOr<std::string> FillPath(std::string_view path, const Values& values,
                                     bool slash_is_a_name) {
  return Fill(path, values,
              [&](std::string_view name, const std::string& value,
                  bool keeps_slashes) -> absl::StatusOr<std::string> {
                const bool rooted =
                    value.starts_with('/') && !(value == "/" && slash_is_a_name && !keeps_slashes);
                const bool hollow =
                    keeps_slashes && (value.ends_with('/') || absl::StrContains(value, "//"));
                if (value.empty() || rooted || hollow || HasDotSegment(value)) {
                  return absl::InvalidArgumentError(absl::StrFormat(
                      "\"%s\" cannot stand for {%s} in %s, since it could lead to another path; "
                      "use a value that "
                      "is not empty and has no leading slash or \"..\" segment%s",
                      absl::CHexEscape(value), name, path,
                      value == "/" ? ", or set the collection's slashIsAName" : ""));
                }
                if (!keeps_slashes) return http::Escape(value);
                return absl::StrJoin(
                    absl::StrSplit(value, '/'), "/",
                    [](std::string* out, std::string_view part) { *out += http::Escape(part); });
              });
}

absl::Status FillJson(json::value& document, const Values& values) {
  if (json::object* const object = document.if_object()) {
    for (auto& member : *object) RETURN_IF_ERROR(FillJson(member.value(), values));
  } else if (json::array* const list = document.if_array()) {
    for (json::value& element : *list) RETURN_IF_ERROR(FillJson(element, values));
  } else if (std::string name;
             RE2::FullMatch(JsonView(document).text(), *kPlaceholder, nullptr, &name)) {
    document = values.Of(name);
    if (document.is_null()) return Missing(name);
  } else if (document.is_string()) {
    ASSIGN_OR_RETURN(const std::string text, FillText(document.get_string(), values));
    document = text;
  }
  return absl::OkStatus();
}

}  // namespace frugal::collection
