// Turns a ProviderConfig into an Api.
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "provider/backends/aws/client/api.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

constexpr size_t kLongestSessionName = 64;

absl::StatusOr<Login> LoginOf(const sdk::SessionConfig& config) {
  const JsonView spec(config.spec);
  const bool injected = spec["credentials"]["source"].text() == "InjectedIdentity";
  ASSIGN_OR_RETURN(Login login,
                   injected ? InjectedLogin()
                            : ParseCredentialsFile(config.credentials, spec["profile"].text()));
  if (!config.ns.empty() && login.keys.id.empty()) {
    return absl::PermissionDeniedError(
        "a namespaced ProviderConfig cannot use the provider's identity or files, as "
        "web_identity_token_file would; give access keys, or use a ClusterProviderConfig");
  }
  for (const JsonView role : spec["assumeRoleChain"].array()) {
    login.chain.push_back({role["roleARN"].id(), role["externalID"].id()});
  }
  return login;
}

// What CloudTrail shows. Every part is made of characters that STS allows.
std::string SessionName(std::string_view cluster, const sdk::SessionConfig& config) {
  const std::string name = absl::StrCat(config.ns, config.ns.empty() ? "" : ".", config.name);
  const std::string prefix =
      absl::StrCat("frugal", cluster.empty() ? "" : ".", cluster.substr(0, 24), "@");
  return absl::StrCat(prefix, name).substr(0, kLongestSessionName);
}

}  // namespace

absl::StatusOr<std::shared_ptr<sdk::Session>> Api::Connect(const sdk::SessionConfig& config) {
  const JsonView spec(config.spec);
  ASSIGN_OR_RETURN(Login login, LoginOf(config));
  Settings settings{.cluster = spec["clusterName"].id(),
                    .oidc_issuer = std::string(absl::StripSuffix(
                        absl::StripPrefix(spec["oidcIssuer"].text(), "https://"), "/")),
                    .pace = observe::Pace::Of(spec)};
  const std::string region = spec["region"] ? spec["region"].id() : login.region;
  ASSIGN_OR_RETURN(settings.location, Locate(absl::AsciiStrToLower(region),
                                             login.chain.empty() ? "" : login.chain.front().arn));
  if (spec["guardrails"]) {
    ASSIGN_OR_RETURN(settings.guardrails, Guardrails::Parse(spec["guardrails"]));
  }

  const std::string_view endpoint = absl::StripAsciiWhitespace(spec["endpoint"].text());
  const auto server = http::Url::Parse(endpoint.empty() ? settings.location.iam.url : endpoint);
  RETURN_IF_ERROR(Prefix("spec.endpoint", server.status()));
  if (!endpoint.empty()) {
    settings.location.iam.url = settings.location.sts.url = server->Text();
    if (!config.ns.empty()) settings.untrusted_server = server->Authority();
  }
  Keyring::Options options{.login = std::move(login),
                           .session_name = SessionName(settings.cluster, config),
                           .sts = settings.location.sts};
  ASSIGN_OR_RETURN(options.route, sdk::RouteTo(*server, config));
  return std::make_shared<Api>(config.outside, std::move(settings), std::move(options));
}

}  // namespace frugal::iam
