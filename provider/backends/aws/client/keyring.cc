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

absl::StatusOr<sdk::Grant> GrantIn(std::string_view agent,
                                   const absl::StatusOr<std::string>& text) {
  RETURN_IF_ERROR(text.status());
  const json::object body = ParseJsonObject(*text).value_or(json::object());
  const JsonView view(body);
  if (view["AccessKeyId"].text().empty())
    return absl::UnavailableError(absl::StrCat(agent, " gave no keys; check its role"));
  return sdk::Grant{view["AccessKeyId"].id(), view["SecretAccessKey"].id(), view["Token"].id(),
                    ParseTimestamp(view["Expiration"].text())};
}

}  // namespace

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
  if (absl::IsResourceExhausted(exchange.status)) exchange.throttle.emplace();
  if (parsed.ok()) result = *std::move(parsed);
  return exchange;
}

absl::StatusOr<sdk::Grant> Keyring::LogIn() {
  const Keys& keys = options_.login.keys;
  sdk::Grant grant{keys.id, keys.secret, keys.token};
  if (!options_.login.container_url.empty()) {
    ASSIGN_OR_RETURN(grant, FromContainer());
  } else if (!options_.login.instance_url.empty()) {
    ASSIGN_OR_RETURN(grant, FromInstance());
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

absl::StatusOr<std::string> Keyring::AskAgent(std::string_view agent, http::Request request) const {
  request.route = std::make_shared<const http::Route>(http::Route{.bypass_proxy = true});
  request.timeout = absl::Seconds(5);
  const absl::StatusOr<http::Response> response = channel_.outside().transport.Send(request);
  RETURN_IF_ERROR(Prefix(absl::StrCat("cannot reach ", agent), response.status()));
  if (response->ok()) return std::string(absl::StripAsciiWhitespace(response->body));
  return absl::UnavailableError(absl::StrCat(agent, " answered HTTP ", response->status,
                                             "; check that it has a role for this pod"));
}

absl::StatusOr<sdk::Grant> Keyring::FromContainer() const {
  constexpr std::string_view kAgent = "the Pod Identity agent";
  http::Request request{.url = options_.login.container_url};
  if (!options_.login.container_token_file.empty()) {
    ASSIGN_OR_RETURN(std::string token, ReadToken(options_.login.container_token_file));
    request.headers.emplace_back("Authorization", std::move(token));
  }
  return GrantIn(kAgent, AskAgent(kAgent, std::move(request)));
}

// IMDSv2 only.
absl::StatusOr<sdk::Grant> Keyring::FromInstance() const {
  constexpr std::string_view kAgent = "the instance metadata service";
  const std::string& origin = options_.login.instance_url;
  ASSIGN_OR_RETURN(const std::string token,
                   AskAgent(absl::StrCat(kAgent, ", for which a pod needs a hop limit of 2"),
                            {.method = "PUT",
                             .url = origin + "/latest/api/token",
                             .headers = {{"X-aws-ec2-metadata-token-ttl-seconds", "60"}}}));
  http::Request request{.url = origin + "/latest/meta-data/iam/security-credentials/",
                        .headers = {{"X-aws-ec2-metadata-token", token}}};
  ASSIGN_OR_RETURN(const std::string role, AskAgent(kAgent, request));
  // What a role's name may hold needs no escape, and the service undoes none.
  static const LazyRE2 kName = {R"([\w+=,.@-]+)"};
  if (!RE2::FullMatch(role, *kName))
    return absl::UnavailableError(absl::StrCat(kAgent, " named no role; give the instance one"));
  request.url += role;
  return GrantIn(kAgent, AskAgent(kAgent, std::move(request)));
}

absl::StatusOr<sdk::Grant> Keyring::Assume(const RoleToAssume& role, const Keys& keys) const {
  const bool web = keys.id.empty();
  Form form = {
      {"RoleArn", role.arn},
      {"RoleSessionName", role.session_name.empty() ? options_.session_name : role.session_name}};
  std::ranges::copy(role.session_tags, std::back_inserter(form));
  if (web) {
    std::string token = options_.login.web_token;
    if (token.empty()) {
      ASSIGN_OR_RETURN(token, ReadToken(options_.login.web_token_file));
    }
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
  RETURN_IF_ERROR(redactor.Error(channel_.SendAnonymously({.api = "sts", .bucket = action}, [&] {
    return SendQuery(channel_.outside().transport, action, request, result);
  })));
  return result;
}

}  // namespace frugal::iam
