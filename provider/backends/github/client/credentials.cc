#include "provider/backends/github/client/credentials.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "provider/backends/github/client/app_key.h"
#include "provider/backends/github/client/names.h"
#include "provider/base/json.h"
#include "provider/base/status.h"
#include "provider/base/text.h"

namespace frugal::github {
namespace {

// The last three are provider-upjet-github's; we retry by the engine's own rules.
constexpr auto kKeys = std::to_array<std::string_view>(
    {"owner", "token", "app_auth", "base_url", "write_delay_ms", "read_delay_ms", "retry_delay_ms",
     "max_retries", "retryable_errors"});
constexpr auto kAppKeys = std::to_array<std::string_view>({"id", "installation_id", "pem_file"});

absl::Status Invalid(std::string_view problem) {
  return absl::InvalidArgumentError(
      absl::StrCat("the credentials ", problem,
                   R"(; they should look like {"owner": "ORG", "token": "TOKEN"})"));
}

absl::StatusOr<json::object> FoldKeys(const json::object& object,
                                      absl::Span<const std::string_view> known) {
  json::object values;
  for (const auto& [key, value] : object) {
    const std::string folded = absl::AsciiStrToLower(key);
    // A misspelt base_url would send an Enterprise Server's token to github.com.
    if (std::ranges::find(known, folded) == known.end()) {
      return absl::InvalidArgumentError(
          absl::StrFormat("the credentials have the unknown key \"%s\"; the keys are %s",
                          CutAtCharacter(key, 20), absl::StrJoin(known, ", ")));
    }
    values[folded] = value;
  }
  return values;
}

absl::StatusOr<json::object> ParseKeys(std::string_view text) {
  text = WithoutBom(text);
  const absl::StatusOr<json::object> parsed = ParseJsonObject(text);
  if (parsed.ok()) return FoldKeys(*parsed, kKeys);
  if (absl::StrContains(text, "KEY-----\n") || absl::StrContains(text, "KEY-----\r")) {
    return absl::InvalidArgumentError(
        "the credentials are not a JSON object; write each line break of pem_file as \\n");
  }
  return Invalid("are not a JSON object");
}

// provider-upjet-github wraps the one App in a list.
absl::StatusOr<AppCredentials> ParseApp(JsonView auth) {
  const JsonView entry = auth.array().size() == 1 ? auth.first() : auth;
  ASSIGN_OR_RETURN(const json::object keys, FoldKeys(entry.object(), kAppKeys));
  const JsonView values(keys);
  AppCredentials app{
      .id = std::string(absl::StripAsciiWhitespace(values["id"].id())),
      .installation_id = std::string(absl::StripAsciiWhitespace(values["installation_id"].id())),
      .pem = absl::StrReplaceAll(values["pem_file"].text(), {{"\\r", ""}, {"\\n", "\n"}})};
  absl::StripAsciiWhitespace(&app.pem);
  if (app.id.empty() || app.pem.empty()) {
    return absl::InvalidArgumentError(
        R"(the credentials' app_auth should look like [{"id": "APP_ID", "pem_file": "KEY"}])");
  }
  if (!app.installation_id.empty() && !IsNumeric(app.installation_id)) {
    return absl::InvalidArgumentError(
        "the credentials' app_auth.installation_id is not a number; correct it, or leave it out");
  }
  RETURN_IF_ERROR(SignAppJwt(app.pem, app.id, absl::UnixEpoch()).status());
  return app;
}

absl::Status ParseDelay(JsonView values, std::string_view key, absl::Duration& delay) {
  if (!values[key]) return absl::OkStatus();
  int64_t milliseconds = 0;
  if (!absl::SimpleAtoi(values[key].id(), &milliseconds) || milliseconds < 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("the credentials' ", key, " must be a whole number of milliseconds"));
  }
  delay = absl::Milliseconds(milliseconds);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Endpoints> Endpoints::Parse(std::string_view base_url) {
  absl::StatusOr<http::Url> url =
      http::Url::Parse(base_url.empty() ? "https://api.github.com" : base_url);
  if (!url.ok() || !url->query.empty()) {
    return absl::InvalidArgumentError(
        "the credentials' base_url is not a plain URL; write it like https://github.example.com/");
  }
  const bool hosted =
      url->host == "github.com" || url->host == "api.github.com" || url->host.ends_with(".ghe.com");
  if (hosted) {
    if (!url->host.starts_with("api.")) url->host.insert(0, "api.");
    return Endpoints{*url, url->Origin(), url->Origin() + "/graphql", hosted};
  }
  std::string_view path = url->path;
  for (const std::string_view suffix : {"/", "/api/v3"}) absl::ConsumeSuffix(&path, suffix);
  const std::string root = absl::StrCat(url->Origin(), path);
  return Endpoints{*url, root + "/api/v3", root + "/api/graphql", hosted};
}

absl::StatusOr<Credentials> Credentials::Parse(std::string_view text) {
  ASSIGN_OR_RETURN(const json::object parsed, ParseKeys(text));
  const JsonView values(parsed);
  const auto trimmed = [&](std::string_view key) {
    return std::string(absl::StripAsciiWhitespace(values[key].text()));
  };
  Credentials credentials{.owner = trimmed("owner"), .token = trimmed("token")};
  if (credentials.owner.empty()) return Invalid("have no owner");
  if (const JsonView auth = values["app_auth"]; auth && (!auth.is_array() || auth.first())) {
    ASSIGN_OR_RETURN(credentials.app, ParseApp(auth));
    credentials.token.clear();  // The App wins, and the token is never fallen back on.
  } else if (credentials.token.empty()) {
    return Invalid("have no token and no app_auth");
  }
  if (!std::ranges::all_of(credentials.token, absl::ascii_isgraph)) {
    return Invalid("have a space or line break inside the token");
  }
  if (values["base_url"] && !values["base_url"].Copy().is_string()) {
    return Invalid("have a base_url that is not a string");
  }
  ASSIGN_OR_RETURN(credentials.endpoints, Endpoints::Parse(trimmed("base_url")));
  RETURN_IF_ERROR(ParseDelay(values, "write_delay_ms", credentials.write_delay));
  RETURN_IF_ERROR(ParseDelay(values, "read_delay_ms", credentials.read_delay));
  return credentials;
}

}  // namespace frugal::github
