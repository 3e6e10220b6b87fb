#include "provider/backends/aws/client/keyring.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "provider/base/file.h"
#include "provider/base/status.h"
#include "provider/http/url.h"
#include "provider/observe/budget.h"
#include "re2/re2.h"

namespace frugal::iam {
namespace {

// Read each time, since the kubelet replaces it.
absl::StatusOr<std::string> ReadToken(const std::string& path) {
  absl::StatusOr<std::string> token = ReadFile(path);
  if (!token.ok()) return absl::FailedPreconditionError(token.status().message());
  return std::string(absl::StripAsciiWhitespace(*token));
}

// The token is as good as the keys, so in the clear it goes only to the node's own agent.
bool IsAgent(const http::Url& url) {
  return url.scheme == "https" || url.IsLoopback() || url.host == "169.254.170.23" ||
         url.host == "[fd00:ec2::23]";
}

}  // namespace

absl::StatusOr<Login> InjectedLogin() {
  Login login{.web_token_file = GetEnv("AWS_WEB_IDENTITY_TOKEN_FILE"),
              .region = GetEnv("AWS_REGION")};
  if (const std::string role = GetEnv("AWS_ROLE_ARN");
      !role.empty() && !login.web_token_file.empty()) {
    login.chain = {{.arn = role}};
    return login;
  }
  login.web_token_file.clear();
  login.container_url = GetEnv("AWS_CONTAINER_CREDENTIALS_FULL_URI");
  login.container_token_file = GetEnv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
  if (login.container_url.empty()) {
    return absl::FailedPreconditionError(
        "the provider's pod has no AWS identity; give its service account an IRSA annotation or a "
        "Pod Identity association, and restart it");
  }
  const absl::StatusOr<http::Url> url = http::Url::Parse(login.container_url);
  if (url.ok() && IsAgent(*url)) return login;
  return absl::FailedPreconditionError(
      "AWS_CONTAINER_CREDENTIALS_FULL_URI must be https, loopback or the Pod Identity agent");
}

Keys KeysOf(const sdk::Grant& grant) { return {grant.key_id, grant.secret, grant.token}; }

sdk::Exchange SendQuery(http::Transport& transport, std::string_view action, http::Request request,
                        json::object& result) {
  request.max_response_bytes = sdk::kMostReplyBytes;
  const absl::StatusOr<http::Response> response = transport.Send(request);
  if (!response.ok()) return {.status = response.status()};
  sdk::Exchange exchange{.http_status = response->status,
                         .status = sdk::CheckReplySize(response->body)};
  if (!exchange.status.ok()) return exchange;
  absl::StatusOr<json::object> parsed = QueryResult(action, *response);
  exchange.status = parsed.status();
  if (absl::IsResourceExhausted(exchange.status))
    exchange.throttle = {.first_pause = absl::Seconds(1)};
  if (parsed.ok()) result = *std::move(parsed);
  return exchange;
}

absl::StatusOr<sdk::Grant> Keyring::LogIn() {
  const Keys& keys = options_.login.keys;
  sdk::Grant grant{keys.id, keys.secret, keys.token};
  if (!options_.login.container_url.empty()) {
    ASSIGN_OR_RETURN(grant, FromContainer());
  }
  for (const RoleToAssume& role : options_.login.chain) {
    ASSIGN_OR_RETURN(grant, Assume(role, KeysOf(grant)));
  }
  // Asked of all new keys: a Pod Identity association can be pointed elsewhere.
  ASSIGN_OR_RETURN(const json::object identity, Sts("GetCallerIdentity", {}, KeysOf(grant)));
  const std::string_view account = JsonView(identity)["Account"].text();
  static const LazyRE2 kAccount = {"[0-9]{12}"};
  if (!RE2::FullMatch(account, *kAccount)) {
    return absl::DataLossError("STS named no account; check spec.endpoint");
  }
  if (!account_.empty() && account != account_) {
    return absl::FailedPreconditionError(absl::StrCat("the pod's identity has moved from account ",
                                                      account_, " to ", account,
                                                      "; restart the provider if that is meant"));
  }
  grant.quota_owner = account_ = account;
  grant.principal = JsonView(identity)["Arn"].text();
  return grant;
}

absl::StatusOr<sdk::Grant> Keyring::FromContainer() const {
  http::Request request{
      .url = options_.login.container_url,
      .route = std::make_shared<const http::Route>(http::Route{.bypass_proxy = true})};
  if (!options_.login.container_token_file.empty()) {
    ASSIGN_OR_RETURN(std::string token, ReadToken(options_.login.container_token_file));
    request.headers.emplace_back("Authorization", std::move(token));
  }
  const absl::StatusOr<http::Response> response = channel_.outside().transport.Send(request);
  RETURN_IF_ERROR(Prefix("cannot reach the Pod Identity agent", response.status()));
  const json::object body = ParseJsonObject(response->body).value_or(json::object());
  const JsonView view(body);
  if (!response->ok() || view["AccessKeyId"].text().empty()) {
    return absl::UnavailableError(
        absl::StrCat("the Pod Identity agent answered HTTP ", response->status,
                     " with no keys; check the association and its role"));
  }
  return sdk::Grant{view["AccessKeyId"].id(), view["SecretAccessKey"].id(), view["Token"].id(),
                    ParseTimestamp(view["Expiration"].text())};
}

absl::StatusOr<sdk::Grant> Keyring::Assume(const RoleToAssume& role, const Keys& keys) const {
  const bool web = keys.id.empty();
  Form form = {{"RoleArn", role.arn}, {"RoleSessionName", options_.session_name}};
  if (web) {
    ASSIGN_OR_RETURN(std::string token, ReadToken(options_.login.web_token_file));
    form.emplace_back("WebIdentityToken", std::move(token));
  } else if (!role.external_id.empty()) {
    form.emplace_back("ExternalId", role.external_id);
  }
  const auto result = Sts(web ? "AssumeRoleWithWebIdentity" : "AssumeRole", form, keys);
  RETURN_IF_ERROR(Prefix(absl::StrCat("cannot assume ", role.arn), result.status()));
  const JsonView got = JsonView(*result)["Credentials"];
  if (got["AccessKeyId"].text().empty()) {
    return absl::DataLossError("STS sent no keys; check spec.endpoint");
  }
  return sdk::Grant{got["AccessKeyId"].id(), got["SecretAccessKey"].id(), got["SessionToken"].id(),
                    ParseTimestamp(got["Expiration"].text())};
}

absl::StatusOr<json::object> Keyring::Sts(std::string_view action, const Form& form,
                                          const Keys& keys) const {
  http::Request request = QueryRequest(options_.sts, action, form, keys);
  request.route = options_.route;
  // These keys and tokens are only steps on the way, which the channel never sees.
  sdk::Redactor redactor;
  redactor.Add(keys.token);
  for (const auto& [name, value] : form) {
    if (name == "WebIdentityToken") redactor.Add(value);
  }
  json::object result;
  RETURN_IF_ERROR(redactor.Error(channel_.SendAnonymously({.api = "sts"}, [&] {
    return SendQuery(channel_.outside().transport, action, request, result);
  })));
  return result;
}

}  // namespace frugal::iam
