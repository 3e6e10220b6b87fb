#include "provider/backends/aws/client/query.h"

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "provider/http/url.h"
#include "re2/re2.h"

namespace frugal::iam {
namespace {

using Code = absl::StatusCode;

// IAM's deepest reply has nine levels.
constexpr int kMostLevels = 32;
constexpr size_t kLongestMessage = 400;

// With "+" for a space, as AWS's own SDKs send it.
std::string FormEscape(std::string_view text) {
  return absl::StrReplaceAll(http::Escape(text), {{"%20", "+"}});
}

json::value ToJson(const pugi::xml_node& node, int level) {
  json::object fields;
  json::array members;
  for (const pugi::xml_node& child : node.children()) {
    if (child.type() != pugi::node_element || level == kMostLevels) continue;
    if (std::string_view(child.name()) == "member") {
      members.push_back(ToJson(child, level + 1));
    } else {
      fields[child.name()] = ToJson(child, level + 1);
    }
  }
  if (!members.empty()) return members;
  if (!fields.empty()) return fields;
  return json::string(node.child_value());
}

struct Meaning {
  std::string_view error;
  Code code;
  std::string_view remedy;
};

constexpr std::string_view kCheckKeys = "check the access key, and this machine's clock";
constexpr std::string_view kRetried = "this is retried";
constexpr auto kMeanings = std::to_array<Meaning>({
    {"NoSuchEntity", Code::kNotFound, "check the name, or create it first"},
    {"EntityAlreadyExists", Code::kAlreadyExists,
     "names ignore case and path, so choose another, or adopt it under its exact name and path"},
    {"Throttling", Code::kResourceExhausted, kRetried},
    {"ThrottlingException", Code::kResourceExhausted, kRetried},
    {"RequestLimitExceeded", Code::kResourceExhausted, kRetried},
    {"ConcurrentModification", Code::kAborted, kRetried},
    {"LimitExceeded", Code::kFailedPrecondition, "use less, or ask AWS for a higher quota"},
    {"DeleteConflict", Code::kFailedPrecondition, "remove what still uses it"},
    {"UnmodifiableEntity", Code::kFailedPrecondition, "only its AWS service can change it"},
    {"InvalidClientTokenId", Code::kUnauthenticated, "check the access key, and spec.region"},
    {"SignatureDoesNotMatch", Code::kUnauthenticated, kCheckKeys},
    {"IncompleteSignature", Code::kUnauthenticated, kCheckKeys},
    {"RequestExpired", Code::kUnauthenticated, kCheckKeys},
    {"ExpiredToken", Code::kUnauthenticated, "renew the session token"},
    {"ExpiredTokenException", Code::kUnauthenticated, "renew the token"},
    {"InvalidIdentityToken", Code::kUnauthenticated,
     "check that the account has an OIDC provider for this cluster"},
    {"IDPCommunicationError", Code::kUnavailable, kRetried},
});

// AWS's own words, without what differs from one request to the next.
std::string Stable(std::string_view message) {
  static const LazyRE2 kVarying = {
      R"((?i)[ ,;(]*(?:request ?id\b[:= ]*[\w-]+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|)"
      R"(\d{4}-?\d\d-?\d\dT[\d:.]+Z?)\)?)"};
  std::string text(message);
  RE2::GlobalReplace(&text, *kVarying, "");
  std::erase_if(text, [](unsigned char c) { return c < ' ' || c > '~'; });
  text.resize(std::min(text.size(), kLongestMessage));
  if (text.ends_with('.')) text.pop_back();
  return text;
}

absl::Status Refusal(std::string_view action, int http_status, const pugi::xml_node& error) {
  const std::string name = Stable(error.child_value("Code"));
  const std::string_view message = error.child_value("Message");
  if (name.starts_with("AccessDenied")) {
    // The rest of the text can hold an ID of this one decision.
    static const LazyRE2 kReason = {R"(( (?:because|with an explicit deny)[\w :-]*))"};
    std::string reason;
    RE2::PartialMatch(message, *kReason, &reason);
    // A call can need more than its own action, as CreateRole needs iam:TagRole.
    static const LazyRE2 kNeeded = {
        R"(authorized to perform:? ([\w-]+:\w+)(?: on resource:? (arn:\S+))?)"};
    std::string needed(action);
    std::string resource;
    RE2::PartialMatch(message, *kNeeded, &needed, &resource);
    return absl::PermissionDeniedError(
        absl::StrCat("AWS denied ", needed, resource.empty() ? "" : " on ", Stable(resource),
                     needed.ends_with(action) ? "" : absl::StrCat(" (for ", action, ")"),
                     Stable(reason), "; allow it for the provider's identity"));
  }
  Meaning meaning = {name, Code::kInvalidArgument, "correct the spec"};
  if (const auto* const known = std::ranges::find(kMeanings, name, &Meaning::error);
      known != kMeanings.end()) {
    meaning = *known;
  } else if (http_status == 429) {
    meaning = {name, Code::kResourceExhausted, kRetried};
  } else if (http_status >= 500) {
    meaning = {name, Code::kUnavailable, kRetried};
  } else if (name.empty()) {
    meaning = {name, Code::kFailedPrecondition, "check spec.endpoint and any proxy"};
  } else if (absl::StrContainsIgnoreCase(message, "invalid principal")) {
    meaning = {name, Code::kAborted, "this is retried, since a new principal takes time to appear"};
  }
  // A rejected signature is quoted back, session token included.
  const bool quote =
      meaning.code != Code::kUnauthenticated && http_status < 500 && !message.empty();
  return {meaning.code,
          absl::StrFormat("AWS answered %s with %s%s; %s", action,
                          name.empty() ? absl::StrCat("HTTP ", http_status) : name,
                          quote ? absl::StrCat(" (", Stable(message), ")") : "", meaning.remedy)};
}

}  // namespace

void AddMembers(std::string_view name, JsonView list, Form& form) {
  for (int number = 1; const JsonView member : list.array())
    form.emplace_back(absl::StrCat(name, ".member.", number++), member.text());
}

http::Request QueryRequest(const Endpoint& endpoint, std::string_view action, const Form& form,
                           const Keys& keys) {
  http::Request request{
      .method = "POST",
      .url = endpoint.url,
      .headers = {{"Content-Type", "application/x-www-form-urlencoded; charset=utf-8"}},
      .body = absl::StrCat("Action=", action, "&Version=", endpoint.version)};
  for (const auto& [name, value] : form) {
    absl::StrAppend(&request.body, "&", name, "=", FormEscape(value));
  }
  if (!keys.id.empty()) request.aws = {endpoint.scope, keys.id, keys.secret};
  if (!keys.token.empty()) request.headers.emplace_back("X-Amz-Security-Token", keys.token);
  return request;
}

absl::StatusOr<json::object> QueryResult(std::string_view action, const http::Response& response) {
  pugi::xml_document xml;
  const bool parsed =
      xml.load_buffer(response.body.data(), response.body.size(),
                      pugi::parse_cdata | pugi::parse_escapes | pugi::parse_ws_pcdata_single);
  if (!response.ok()) {
    const auto is_error = [](pugi::xml_node node) {
      return std::string_view(node.name()) == "Error";
    };
    return Refusal(action, response.status, xml.find_node(is_error));
  }
  const pugi::xml_node root = xml.child(absl::StrCat(action, "Response").c_str());
  if (!parsed || !root) {
    return absl::DataLossError(absl::StrFormat(
        "the reply to %s is cut short or is not from AWS; check spec.endpoint and any proxy",
        action));
  }
  json::value result = ToJson(root.child(absl::StrCat(action, "Result").c_str()), 0);
  return result.is_object() ? std::move(result.as_object()) : json::object();
}

absl::StatusOr<std::string> NextMarker(JsonView result) {
  if (result["IsTruncated"].text() != "true") return "";
  if (!result["Marker"].text().empty()) return std::string(result["Marker"].text());
  return absl::DataLossError("AWS cut a listing short and gave no marker; this is retried");
}

}  // namespace frugal::iam
