#include "provider/backends/aws/rules/document.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "provider/base/status.h"
#include "provider/base/text.h"

namespace frugal::iam {
namespace {

// What IAM assumes when a document names none.
constexpr std::string_view kOldVersion = "2008-10-17";

absl::Status Bad(std::string_view why) { return absl::InvalidArgumentError(why); }

struct Scanned {
  std::string text;
  size_t members = 0;
};

// Quotes the numbers and booleans of valid JSON, which IAM reads as the strings that they spell,
// and counts the members of its objects, since a parser keeps only one of two with the same key.
Scanned Scan(std::string_view text) {
  Scanned scanned;
  for (size_t at = 0; at < text.size();) {
    size_t end = at + 1;
    const bool bare = absl::ascii_isalnum(text[at]) || text[at] == '-';
    if (text[at] == '"') {
      while (text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (bare) {
      end = std::min(text.find_first_of(",]} \t\r\n", at), text.size());
    } else if (text[at] == ':') {
      ++scanned.members;
    }
    const std::string_view token = text.substr(at, end - at);
    const std::string_view quote = bare && token != "null" ? "\"" : "";
    absl::StrAppend(&scanned.text, quote, token, quote);
    at = end;
  }
  return scanned;
}

size_t CountMembers(JsonView value) {
  size_t count = value.object().size();
  for (const auto& member : value.object()) count += CountMembers(member.value());
  for (const json::value& element : value.array()) count += CountMembers(element);
  return count;
}

std::map<std::string_view, const json::value*> ByKey(const json::object& object) {
  std::map<std::string_view, const json::value*> sorted;
  for (const auto& member : object) sorted[member.key()] = &member.value();
  return sorted;
}

json::array AsList(const json::value& value) {
  return value.is_array() ? value.as_array() : json::array(1, value);
}

// `levels` of objects, around sets of strings.
absl::StatusOr<json::value> ParseSets(std::string_view key, const json::value& value, int levels) {
  if (levels == 0) {
    std::set<std::string> strings;
    for (const json::value& element : AsList(value)) {
      if (!element.is_string())
        return Bad(absl::StrCat(key, " must be a string or a list of them"));
      strings.emplace(element.as_string());
    }
    return json::value(json::array(strings.begin(), strings.end()));
  }
  if (!value.is_object()) return Bad(absl::StrCat(key, " must be an object"));
  json::object parsed;
  for (const auto& [name, member] : ByKey(value.as_object())) {
    ASSIGN_OR_RETURN(parsed[name], ParseSets(name, *member, levels - 1));
  }
  return json::value(std::move(parsed));
}

absl::StatusOr<json::object> ParseStatement(JsonView written) {
  const std::string_view effect = written["Effect"].text();
  if (effect != "Allow" && effect != "Deny") return Bad(R"(Effect must be "Allow" or "Deny")");
  json::object statement;
  for (const auto& [key, value] : ByKey(written.object())) {
    const std::string_view positive = absl::StripPrefix(key, "Not");
    if (key == "Effect" || key == "Sid") {
      if (!value->is_string()) return Bad("Sid must be a string");
      if (*value != "") statement[key] = *value;
    } else if (positive == "Action" || positive == "Resource") {
      ASSIGN_OR_RETURN(statement[key], ParseSets(key, *value, 0));
    } else if (positive == "Principal") {
      ASSIGN_OR_RETURN(statement[key],
                       ParseSets(key, *value == "*" ? json::object{{"AWS", "*"}} : *value, 1));
    } else if (key == "Condition") {
      ASSIGN_OR_RETURN(json::value condition, ParseSets(key, *value, 2));
      if (!condition.as_object().empty()) statement[key] = std::move(condition);
    } else {
      return Bad(absl::StrFormat("IAM has no key \"%s\"; check its spelling and case", key));
    }
  }
  return statement;
}

// Sorts lists, drops their repeats, and writes a list of one string as that string.
void Settle(json::value& value) {
  if (json::object* const object = value.if_object()) {
    for (auto& member : *object) Settle(member.value());
  }
  json::array* const list = value.if_array();
  if (list == nullptr) return;
  std::map<std::string, json::value> sorted;
  for (json::value& element : *list) {
    Settle(element);
    std::string text = json::serialize(element);
    sorted.emplace(std::move(text), std::move(element));
  }
  list->clear();
  for (auto& [text, element] : sorted) list->push_back(std::move(element));
  if (list->size() == 1 && list->front().is_string()) value = json::value(list->front());
}

// The members of the list at `pointer`, if there is one.
absl::Span<json::value> ListAt(json::value& value, std::string_view pointer) {
  boost::system::error_code missing;
  json::value* const list = value.find_pointer(pointer, missing);
  return list != nullptr ? absl::MakeSpan(list->as_array()) : absl::Span<json::value>();
}

std::optional<json::value> MeaningOf(std::string_view text, std::string_view partition) {
  absl::StatusOr<json::object> parsed = ParseDocument(text);
  if (!parsed.ok()) return std::nullopt;
  json::object& document = *parsed;
  // The version decides only whether ${...} is a variable.
  if (absl::StrContains(json::serialize(document), "${")) {
    document.emplace("Version", kOldVersion);
  } else {
    document.erase("Version");
  }
  for (json::value& statement : document["Statement"].as_array()) {
    for (const std::string_view pointer : {"/Action", "/NotAction"}) {
      for (json::value& action : ListAt(statement, pointer)) {
        action = absl::AsciiStrToLower(action.as_string());
      }
    }
    for (const std::string_view pointer : {"/Principal/AWS", "/NotPrincipal/AWS"}) {
      for (json::value& principal : ListAt(statement, pointer)) {
        principal = ExpandPrincipal(principal.as_string(), partition);
      }
    }
  }
  json::value meaning = std::move(document);
  Settle(meaning);
  return meaning;
}

// RFC 3986, in which "+" is itself.
std::string PercentDecode(std::string_view text) {
  std::string decoded;
  std::string byte;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '%' && at + 2 < text.size() &&
        absl::HexStringToBytes(text.substr(at + 1, 2), &byte)) {
      decoded += byte;
      at += 2;
    } else {
      decoded += text[at];
    }
  }
  return decoded;
}

}  // namespace

absl::Status CheckLength(std::string_view text, size_t longest) {
  // The later bytes of a UTF-8 character do not count either.
  const auto length = std::ranges::count_if(TrimDocument(text), [](unsigned char c) {
    return !absl::ascii_isspace(c) && (c & 0xC0U) != 0x80;
  });
  if (std::cmp_less_equal(length, longest)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("it has %d characters besides white space, and IAM takes %d; move some "
                      "statements to another Policy",
                      length, longest));
}

std::string_view TrimDocument(std::string_view text) {
  return absl::StripAsciiWhitespace(WithoutBom(text));
}

absl::StatusOr<json::object> ParseDocument(std::string_view text) {
  text = TrimDocument(text);
  if (text.size() > kLongestDocument) {
    return Bad("the document is longer than 128 KiB, far more than IAM stores; split it");
  }
  RETURN_IF_ERROR(Prefix("the document must be a JSON object", ParseJsonObject(text).status()));
  const Scanned scanned = Scan(text);
  ASSIGN_OR_RETURN(const json::object written, ParseJsonObject(scanned.text));
  if (CountMembers(written) != scanned.members) {
    return Bad("an object in the document has the same key twice; merge the two");
  }
  if (!written.contains("Statement")) return Bad("the document has no Statement; add one");

  json::object document;
  for (const auto& [key, value] : ByKey(written)) {
    if (key == "Statement") continue;
    const bool valid = key == "Version"
                           ? *value == "2012-10-17" || JsonView(*value).text() == kOldVersion
                           : key == "Id" && value->is_string();
    if (!valid) {
      return Bad(
          absl::StrFormat("the document's \"%s\" is not valid; besides Statement it may have "
                          "only Id and \"Version\": \"2012-10-17\"",
                          key));
    }
    if (*value != "") document[key] = *value;
  }
  json::array statements;
  for (const json::value& each : AsList(written.at("Statement"))) {
    absl::StatusOr<json::object> statement = ParseStatement(each);
    RETURN_IF_ERROR(Prefix(absl::StrCat("statement ", statements.size() + 1), statement.status()));
    statements.push_back(*std::move(statement));
  }
  document["Statement"] = std::move(statements);
  return document;
}

std::string NormalizeDocument(std::string_view wire) {
  // Encoded text has no brace, and decoding twice would change a "%" in a resource's name.
  std::string text = absl::StrContains(wire, '{') ? std::string(wire) : PercentDecode(wire);
  absl::StatusOr<json::object> parsed = ParseDocument(text);
  if (!parsed.ok()) return text;
  json::value document = *std::move(parsed);
  Settle(document);
  return json::serialize(document);
}

bool SameDocument(std::string_view a, std::string_view b, std::string_view partition) {
  const std::optional<json::value> meaning = MeaningOf(a, partition);
  return meaning && meaning == MeaningOf(b, partition);
}

std::string ExpandPrincipal(std::string_view principal, std::string_view partition) {
  const bool account =
      principal.size() == 12 && std::ranges::all_of(principal, absl::ascii_isdigit);
  return account ? absl::StrCat("arn:", partition, ":iam::", principal, ":root")
                 : std::string(principal);
}

}  // namespace frugal::iam
