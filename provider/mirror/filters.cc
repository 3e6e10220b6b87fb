#include "provider/mirror/filters.h"

#include <algorithm>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/base/text.h"
#include "re2/re2.h"

namespace frugal::mirror {
namespace {

constexpr size_t kHashLength = 12;
// It leaves room for a prefix in a name of 63.
constexpr size_t kSlugLength = 40;

struct Signature {
  std::string_view name;
  std::string_view usage;
  size_t fewest = 0;
  size_t most = 0;
  // The range of an argument that is a length.
  size_t shortest = 0;
  size_t longest = 0;
};

constexpr auto kFilters = std::to_array<Signature>({
    {"default", "default VALUE", 1, 1},
    {"text", "text"},
    {"json", "json"},
    {"lower", "lower"},
    {"replace", "replace OLD NEW", 2, 2},
    {"join", "join SEPARATOR", 1, 1},
    {"truncate", "truncate LENGTH", 1, 1, 1, kMaxChildBytes},
    {"hash", "hash, or hash LENGTH from 1 to 64", 0, 1, 1, 64},
    {"slug", "slug, or slug LENGTH from 16 to 63", 0, 1, 16, 63},
});

std::string_view Unquoted(std::string_view word) {
  return word.starts_with('"') || word.starts_with('\'') ? word.substr(1, word.size() - 2) : word;
}

size_t LengthIn(const std::vector<std::string>& call, size_t otherwise) {
  size_t length = 0;
  return call.size() == 1 ? otherwise : absl::SimpleAtoi(call[1], &length) ? length : 0;
}

absl::Status Check(const std::vector<std::string>& call) {
  const std::string name = call.empty() ? "" : call.front();
  const auto* const filter = std::ranges::find(kFilters, name, &Signature::name);
  if (filter == kFilters.end()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "there is no filter \"%s\"; use one of %s", name,
        absl::StrJoin(kFilters, ", ",
                      [](std::string* out, const Signature& each) { *out += each.name; })));
  }
  const size_t length = filter->longest == 0 ? 0 : LengthIn(call, filter->longest);
  if (call.size() <= filter->fewest || call.size() > filter->most + 1 ||
      length < filter->shortest || length > filter->longest ||
      (name == "replace" && Unquoted(call[1]).empty()))
    return absl::InvalidArgumentError(
        absl::StrCat("write the filter ", name, " as: ", filter->usage));
  return absl::OkStatus();
}

std::string Hash(std::string_view text, size_t length) {
  std::string bytes;
  (void)absl::WebSafeBase64Unescape(Digest(text, std::string::npos), &bytes);
  return absl::BytesToHexString(bytes).substr(0, length);
}

absl::Status TooLarge() {
  return absl::OutOfRangeError(
      absl::StrFormat("a filter makes more than %d MiB", kMaxChildBytes >> 20));
}

absl::StatusOr<std::string> Apply(const std::vector<std::string>& call, const json::value& value) {
  const std::string& name = call.front();
  if (name == "json") return CanonicalText(value);
  std::string text = AsText(value);
  if (name == "lower") return absl::AsciiStrToLower(text);
  if (name == "truncate") return std::string(CutAtCharacter(text, LengthIn(call, 0)));
  if (name == "hash") return Hash(text, LengthIn(call, kHashLength));
  if (name == "slug") return Slug(text, LengthIn(call, kSlugLength));
  if (name == "text" || (name == "join" && !value.is_array())) return text;
  std::vector<std::string> parts;
  if (name == "replace") parts = absl::StrSplit(text, Unquoted(call[1]));
  if (name == "join") std::ranges::transform(value.get_array(), std::back_inserter(parts), AsText);
  if (parts.size() * Unquoted(call.back()).size() > kMaxChildBytes) return TooLarge();
  return absl::StrJoin(parts, Unquoted(call.back()));
}

}  // namespace

absl::StatusOr<Placeholder> Placeholder::Consume(std::string_view& text) {
  static constexpr LazyRE2 kPointer = {R"(\$\{(/[^|}]*?)(?:\s*(\|)|\}))"};
  static constexpr LazyRE2 kWord = {R"re(\s*("[^"]*"|'[^']*'|[^\s|}"']+))re"};
  static constexpr LazyRE2 kEnd = {R"(\s*(?:(\|)|\}))"};
  Placeholder placeholder;
  std::string more;
  bool whole = RE2::Consume(&text, *kPointer, &placeholder.pointer_, &more);
  while (whole && !more.empty()) {
    std::vector<std::string>& call = placeholder.calls_.emplace_back();
    for (std::string word; RE2::Consume(&text, *kWord, &word);) call.push_back(word);
    whole = RE2::Consume(&text, *kEnd, &more);
    if (whole) RETURN_IF_ERROR(Check(call));
  }
  if (whole) return placeholder;
  return absl::InvalidArgumentError(
      "the template has a ${/ without its }; close it, or write $${/");
}

absl::StatusOr<json::value> Placeholder::Filter(json::value value) const {
  for (const std::vector<std::string>& call : calls_) {
    if (call.front() == "default") {
      // In quotes it is text, and otherwise it may be a number or a truth value.
      const json::value text = json::string(Unquoted(call[1]));
      if (value.is_null() || value == "")
        value = call[1].starts_with('"') ? text : ParseJson(call[1]).value_or(text);
    } else if (!value.is_null()) {
      ASSIGN_OR_RETURN(const std::string text, Apply(call, value));
      if (text.size() > kMaxChildBytes) return TooLarge();
      value = text;
    }
  }
  return value;
}

std::optional<json::value> Select(JsonView item, std::string_view pointer) {
  const size_t star = absl::StrCat(pointer, "/").find("/*/");
  const JsonView holder = item.At(pointer.substr(0, star));
  if (star == std::string::npos || !holder.is_array()) {
    const JsonView value = item.At(pointer);
    if (value.present()) return value.Copy();
    // APIs often give null for an empty list.
    return star != std::string::npos && holder.present() && !holder
               ? std::optional<json::value>(json::array())
               : std::nullopt;
  }
  const std::string_view rest = pointer.substr(star + 2);
  const bool nested = absl::StrContains(absl::StrCat(rest, "/"), "/*/");
  json::array all;
  for (const JsonView member : holder.array()) {
    std::optional<json::value> found = Select(member, rest);
    if (!found) continue;
    if (nested && found->is_array()) {
      all.insert(all.end(), found->get_array().begin(), found->get_array().end());
    } else {
      all.push_back(*std::move(found));
    }
  }
  return json::value(std::move(all));
}

std::string Slug(std::string_view text, size_t length) {
  static constexpr LazyRE2 kName = {"[a-z]([-a-z0-9]*[a-z0-9])?"};
  // What looks like the slug of some other text must not stay as it is.
  static constexpr LazyRE2 kHashed = {"-[0-9a-f]{12}$"};
  if (text.size() <= length && RE2::FullMatch(text, *kName) && !RE2::PartialMatch(text, *kHashed))
    return std::string(text);
  std::string stem;
  for (const char c : text.substr(0, 4 * length)) {
    if (absl::ascii_isalnum(c)) {
      stem += absl::ascii_tolower(c);
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  if (stem.empty() || !absl::ascii_isalpha(stem.front())) stem.insert(0, "x");
  stem.resize(std::min(stem.size(), length - kHashLength - 1));
  return absl::StrCat(absl::StripSuffix(stem, "-"), "-", Hash(text, kHashLength));
}

}  // namespace frugal::mirror
