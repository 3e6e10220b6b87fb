// Turns a ProviderConfig into an Api.
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "provider/backends/aws/client/api.h"
#include "provider/backends/aws/client/logins.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

constexpr size_t kLongestSessionName = 64;

// Every issuer is taken as it is written, since some end in a slash. Those of EKS never do.
std::string IssuerOf(std::string_view url) {
  absl::ConsumePrefix(&url, "https://");
  return std::string(url.starts_with("oidc.eks.") ? absl::StripSuffix(url, "/") : url);
}

// Points `endpoint` at what the config names for `service`, if anything, and gives the way there.
absl::StatusOr<std::shared_ptr<const http::Route>> Direct(const sdk::SessionConfig& config,
                                                          std::string_view service,
                                                          Endpoint& endpoint,
                                                          std::string& untrusted_server) {
  const JsonView spec(config.spec);
  const JsonView own = spec["endpoints"][service];
  const std::string_view named = absl::StripAsciiWhitespace((own ? own : spec["endpoint"]).text());
  const auto server = http::Url::Parse(named.empty() ? endpoint.url : named);
  RETURN_IF_ERROR(
      Prefix(own ? absl::StrCat("spec.endpoints.", service) : "spec.endpoint", server.status()));
  if (!named.empty()) {
    endpoint.url = server->Text();
    if (!config.ns.empty()) untrusted_server = server->Authority();
  }
  return sdk::RouteTo(*server, config);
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
                    .oidc_issuer = IssuerOf(spec["oidcIssuer"].text()),
                    .pace = observe::Pace::Of(spec)};
  if (login.names_endpoint && !spec["endpoint"] && !spec["endpoints"]) {
    return absl::FailedPreconditionError(
        "the profile's endpoint_url, or the pod's AWS_ENDPOINT_URL, is not followed; put it in "
        "spec.endpoint or spec.endpoints");
  }
  if (spec["useFipsEndpoint"]) login.variant.fips = spec["useFipsEndpoint"].flag();
  if (spec["useDualStackEndpoint"]) login.variant.dual_stack = spec["useDualStackEndpoint"].flag();
  const std::string region = spec["region"] ? spec["region"].id() : login.region;
  ASSIGN_OR_RETURN(settings.location,
                   Locate(absl::AsciiStrToLower(region),
                          login.chain.empty() ? "" : login.chain.front().arn, login.variant));
  if (spec["guardrails"]) {
    ASSIGN_OR_RETURN(settings.guardrails, Guardrails::Parse(spec["guardrails"]));
    if (settings.cluster.empty() &&
        absl::StrContains(json::serialize(spec["guardrails"].object()), "${cluster}")) {
      return absl::InvalidArgumentError(
          "spec.guardrails uses ${cluster}, which would be empty; set spec.clusterName");
    }
  }

  Location& location = settings.location;
  Keyring::Options options{.login = std::move(login),
                           .session_name = SessionName(settings.cluster, config)};
  ASSIGN_OR_RETURN(options.route, Direct(config, "sts", location.sts, settings.untrusted_server));
  ASSIGN_OR_RETURN(settings.route, Direct(config, "iam", location.iam, settings.untrusted_server));
  options.sts = location.sts;
  return std::make_shared<Api>(config.outside, std::move(settings), std::move(options));
}

}  // namespace frugal::iam
