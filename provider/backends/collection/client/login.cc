#include "provider/backends/collection/client/login.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "provider/backends/collection/client/placeholders.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "provider/base/text.h"
#include "provider/observe/budget.h"
#include "re2/re2.h"

namespace frugal::collection {
namespace {

bool FitsInHeader(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isprint);
}

std::string Basic(std::string_view user, std::string_view password) {
  return absl::Base64Escape(absl::StrCat(user, ":", password));
}

// RFC 6749, sections 2.3.1, 4.4 and 6.
absl::StatusOr<http::Request> TokenRequest(const sdk::SessionConfig& config, const http::Tls& tls,
                                           std::string_view id, std::string_view secret) {
  const JsonView auth = JsonView(config.spec)["auth"];
  const absl::StatusOr<http::Url> url = http::Url::Parse(auth["tokenURL"].text());
  RETURN_IF_ERROR(Prefix("auth.tokenURL", url.status()));
  http::Request request{.method = "POST",
                        .url = url->Text(),
                        .headers = {{"Accept", "application/json"},
                                    {"Content-Type", "application/x-www-form-urlencoded"}},
                        .body = auth["type"].text() == "RefreshToken"
                                    ? "grant_type=refresh_token"
                                    : "grant_type=client_credentials",
                        .max_response_bytes = size_t{1} << 20};
  request.only_reads = true;
  ASSIGN_OR_RETURN(request.route, RouteWith(tls, *url, config));
  if (auth["type"].text() == "Exchange") {
    absl::StatusOr<json::value> body = ParseJson(auth["body"].text());
    RETURN_IF_ERROR(Prefix("auth.body", body.status()));
    const std::string credentials =
        secret.empty() ? std::string(id) : absl::StrCat(id, ":", secret);
    RETURN_IF_ERROR(Prefix("auth.body", FillJson(*body, {{{"user", std::string(id)},
                                                          {"password", std::string(secret)},
                                                          {"credentials", credentials}}})));
    request.body = json::serialize(*body);
    request.headers.back().second = "application/json";
    return request;
  }
  const auto add = [&](std::string_view name, std::string_view value) {
    absl::StrAppend(&request.body, "&", http::Escape(name), "=", http::Escape(value));
  };
  if (auth["scopes"].first()) add("scope", absl::StrJoin(Strings(auth["scopes"]), " "));
  for (const auto& [name, value] : auth["parameters"].object()) add(name, JsonView(value).text());
  if (auth["credentialsInBody"].flag() ||
      (secret.empty() && auth["type"].text() == "RefreshToken")) {
    add("client_id", id);
    if (!secret.empty()) add("client_secret", secret);
  } else {
    request.headers.emplace_back("Authorization",
                                 "Basic " + Basic(http::Escape(id), http::Escape(secret)));
  }
  return request;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const http::Route>> RouteWith(const http::Tls& tls,
                                                             const http::Url& server,
                                                             const sdk::SessionConfig& config) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const http::Route> shared, sdk::RouteTo(server, config));
  http::Route route = *shared;
  if (!tls.ca.empty()) route.tls.ca = tls.ca;
  route.tls.client_certificate = tls.client_certificate;
  route.tls.client_key = tls.client_key;
  return std::make_shared<const http::Route>(std::move(route));
}

absl::StatusOr<Login> Login::Parse(const sdk::SessionConfig& config, const http::Tls& tls) {
  const JsonView spec(config.spec);
  const std::string_view type = spec["auth"] ? spec["auth"]["type"].text() : "Bearer";
  const std::string_view text = absl::StripAsciiWhitespace(WithoutBom(config.credentials));
  Login login;
  if (spec["credentials"]["source"].text() == "None" && !spec["auth"]) return login;
  if (text.empty()) {
    return absl::InvalidArgumentError(
        "the credentials are empty; put them in a Secret, or use source None and no auth");
  }

  const JsonView auth = spec["auth"];
  if (auth["header"] && type != "Basic") login.header = auth["header"].text();
  if (type != "Header" && absl::EqualsIgnoreCase(login.header, "Authorization"))
    login.scheme = "Bearer ";
  if (auth["scheme"]) login.scheme = auth["scheme"].id() + " ";
  if (auth["token"]) login.token_at = auth["token"].text();
  if (auth["expiresIn"]) login.expires_at = auth["expiresIn"].text();
  if (type == "Bearer" || type == "Header") {
    if (!FitsInHeader(text)) {
      return absl::InvalidArgumentError(
          "the credentials go in a header, so they must be one line of ASCII; correct the Secret");
    }
    const bool bearer = type == "Bearer";
    const bool prefixed = bearer && absl::StartsWithIgnoreCase(text, "Bearer ");
    login.token = prefixed ? text.substr(text.find(' ') + 1) : text;

    return login;
  }
  const bool refreshes = type == "RefreshToken";
  std::vector<std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits(':', refreshes ? 2 : 1));
  if (type == "Exchange") parts.resize(2);
  if (parts.size() != (refreshes ? 3 : 2) ||
      (absl::StrContains(text, '\n') && type != "Exchange")) {
    return absl::InvalidArgumentError(
        absl::StrFormat("auth type %s needs credentials of the form %s%s; correct the Secret", type,
                        type == "Basic" ? "USER:PASSWORD" : "CLIENT_ID:CLIENT_SECRET",
                        refreshes ? ":REFRESH_TOKEN" : ""));
  }
  const std::string_view user = parts[0];
  const std::string_view password = parts[1];
  login.password = password.empty() ? user : password;
  if (refreshes) login.refresh_token = parts[2];
  if (type == "Basic") {
    login.scheme = "Basic ";
    login.token = Basic(user, password);
  } else {
    login.token = Basic(http::Escape(user), http::Escape(password));
    ASSIGN_OR_RETURN(login.token_request, TokenRequest(config, tls, user, password));
  }
  return login;
}

http::Headers Login::HeadersOf(const sdk::Grant& grant) const {
  if (grant.token.empty()) return {};
  return {{header, scheme + grant.token}};
}

absl::StatusOr<sdk::Grant> Login::LogIn(sdk::Channel& channel, std::string& rotated) const {
  if (token_request.url.empty()) return sdk::Grant{.token = token};
  const absl::Time began = channel.outside().clock.Now();
  http::Request request = token_request;
  if (!refresh_token.empty())
    absl::StrAppend(&request.body,
                    "&refresh_token=", http::Escape(rotated.empty() ? refresh_token : rotated));
  absl::StatusOr<http::Response> response;
  RETURN_IF_ERROR(channel.SendAnonymously({}, [&] {
    response = channel.outside().transport.Send(request);
    return sdk::Exchange{.http_status = response.ok() ? response->status : 0};
  }));
  if (!response.ok()) {
    return Prefix("cannot get a token", response.status());
  }
  const json::object body = ParseJsonObject(response->body).value_or(json::object());
  const std::string_view issued = JsonView(body).At(token_at).text();
  if (response->status >= 500) {
    return absl::UnavailableError(
        absl::StrCat("auth.tokenURL answered HTTP ", response->status, "; it will be tried again"));
  }
  if (!response->ok() || !FitsInHeader(issued)) {
    const std::string_view code = JsonView(body)["error"].text();
    static constexpr LazyRE2 kStandardCode = {"(invalid|unauthorized|unsupported)_[a-z_]{1,20}"};
    return absl::UnauthenticatedError(absl::StrFormat(
        "auth.tokenURL gave no token (HTTP %d%s); check the credentials and the config's auth",
        response->status, RE2::FullMatch(code, *kStandardCode) ? absl::StrCat(", ", code) : ""));
  }
  if (const JsonView next = JsonView(body)["refresh_token"]) rotated = next.text();
  int64_t seconds = 0;  // Some servers quote it.
  if (!absl::SimpleAtoi(JsonView(body).At(expires_at).id(), &seconds) || seconds <= 0)
    seconds = 3600;
  return sdk::Grant{.token = std::string(issued), .expiry = began + absl::Seconds(seconds)};
}

}  // namespace frugal::collection
