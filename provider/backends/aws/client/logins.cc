#include "provider/backends/aws/client/logins.h"

#include <array>
#include <string>
#include <string_view>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/base/file.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

bool IsOn(const char* variable) { return absl::EqualsIgnoreCase(GetEnv(variable), "true"); }

absl::Status Lacks(std::string_view what, std::string_view remedy) {
  return absl::FailedPreconditionError(
      absl::StrCat("the provider's pod has no ", what, "; ", remedy, ", and restart it"));
}

absl::StatusOr<http::Url> AgentAt(const char* variable, const std::string& otherwise = "") {
  const std::string named = GetEnv(variable);
  absl::StatusOr<http::Url> url = http::Url::Parse(named.empty() ? otherwise : named);
  if (url.ok() && IsAgent(*url)) return url;
  return absl::FailedPreconditionError(
      absl::StrCat(variable, " must be https, loopback or the address of AWS's own agent"));
}

absl::Status StartFromIrsa(Login& login) {
  const RoleToAssume role{.arn = GetEnv("AWS_ROLE_ARN"),
                          .session_name = GetEnv("AWS_ROLE_SESSION_NAME")};
  login.web_token_file = GetEnv("AWS_WEB_IDENTITY_TOKEN_FILE");
  if (role.arn.empty() || login.web_token_file.empty())
    return Lacks("IRSA role", "annotate its service account with eks.amazonaws.com/role-arn");
  login.chain.insert(login.chain.begin(), role);
  return absl::OkStatus();
}

absl::Status StartFromContainer(Login& login) {
  constexpr const char* kVariable = "AWS_CONTAINER_CREDENTIALS_FULL_URI";
  if (GetEnv(kVariable).empty())
    return Lacks("Pod Identity", "give its service account an association");
  ASSIGN_OR_RETURN(const http::Url url, AgentAt(kVariable));
  login.container_url = url.Text();
  login.container_token_file = GetEnv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
  return absl::OkStatus();
}

absl::Status StartFromVariables(Login& login) {
  const auto read = [](const char* name) {
    return std::string(absl::StripAsciiWhitespace(GetEnv(name)));
  };
  login.keys = {read("AWS_ACCESS_KEY_ID"), read("AWS_SECRET_ACCESS_KEY"),
                read("AWS_SESSION_TOKEN")};
  if (!login.keys.id.empty() && !login.keys.secret.empty()) return absl::OkStatus();
  return Lacks("AWS identity",
               "give its service account an IRSA annotation or a Pod Identity association, or set "
               "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
}

absl::Status StartFromInstance(Login& login) {
  const bool ipv6 =
      absl::EqualsIgnoreCase(GetEnv("AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE"), "IPv6");
  ASSIGN_OR_RETURN(const http::Url url,
                   AgentAt("AWS_EC2_METADATA_SERVICE_ENDPOINT",
                           ipv6 ? "http://[fd00:ec2::254]" : "http://169.254.169.254"));
  login.instance_url = url.Origin();
  return absl::OkStatus();
}

// Never the node's role, which a pod that has lost its own would otherwise take unnoticed.
absl::Status StartFromPod(Login& login) {
  if (!GetEnv("AWS_ROLE_ARN").empty() && !GetEnv("AWS_WEB_IDENTITY_TOKEN_FILE").empty())
    return StartFromIrsa(login);
  return GetEnv("AWS_CONTAINER_CREDENTIALS_FULL_URI").empty() ? StartFromVariables(login)
                                                              : StartFromContainer(login);
}

RoleToAssume RoleOf(JsonView spec) {
  RoleToAssume role{spec["roleARN"].id(), spec["externalID"].id(), spec["roleSessionName"].id()};
  for (int number = 1; const JsonView tag : spec["tags"].array()) {
    const std::string member = absl::StrCat("Tags.member.", number++);
    role.session_tags.emplace_back(member + ".Key", tag["key"].text());
    role.session_tags.emplace_back(member + ".Value", tag["value"].text());
  }
  AddMembers("TransitiveTagKeys", spec["transitiveTagKeys"], role.session_tags);
  return role;
}

absl::Status StartFromToken(const sdk::SessionConfig& config, Login& login) {
  const JsonView web = JsonView(config.spec)["credentials"]["webIdentity"];
  const JsonView token = web["tokenConfig"];
  login.chain = {RoleOf(web)};
  if (token["source"].text() == "Secret") {
    ASSIGN_OR_RETURN(login.web_token, config.read_secret(token["secretRef"]));
    absl::StripAsciiWhitespace(&login.web_token);
  } else {
    login.web_token_file = token ? token["fs"]["path"].id() : GetEnv("AWS_WEB_IDENTITY_TOKEN_FILE");
  }
  if (!login.web_token.empty() || !login.web_token_file.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "there is no web identity token; check spec.credentials.webIdentity.tokenConfig");
}

// `source` is the config's, or a profile's `credential_source`.
absl::Status StartFrom(std::string_view source, const sdk::SessionConfig& config, Login& login) {
  if (source == "InjectedIdentity") return StartFromPod(login);
  if (source == "IRSA") return StartFromIrsa(login);
  if (source == "WebIdentity") return StartFromToken(config, login);
  if (source == "Environment") return StartFromVariables(login);
  if (source == "PodIdentity" || source == "EcsContainer") return StartFromContainer(login);
  if (source == "InstanceProfile" || source == "Ec2InstanceMetadata")
    return StartFromInstance(login);
  return absl::InvalidArgumentError(
      "credential_source must be Environment, EcsContainer or Ec2InstanceMetadata");
}

}  // namespace

bool IsAgent(const http::Url& url) {
  constexpr std::array<std::string_view, 4> kAgents = {"169.254.170.23", "[fd00:ec2::23]",
                                                       "169.254.169.254", "[fd00:ec2::254]"};
  return url.scheme == "https" || url.IsLoopback() || absl::c_linear_search(kAgents, url.host);
}

absl::StatusOr<Login> LoginOf(const sdk::SessionConfig& config) {
  const JsonView spec(config.spec);
  std::string source = spec["credentials"]["source"].id();
  Login login;
  if (absl::c_linear_search(std::array{"", "None", "Secret", "Environment", "Filesystem"},
                            source)) {
    ASSIGN_OR_RETURN(login, ParseCredentialsFile(config.credentials, spec["profile"].text()));
    source = login.credential_source;
  } else {
    login.region =
        GetEnv("AWS_REGION").empty() ? GetEnv("AWS_DEFAULT_REGION") : GetEnv("AWS_REGION");
    login.variant = {IsOn("AWS_USE_FIPS_ENDPOINT"), IsOn("AWS_USE_DUALSTACK_ENDPOINT")};
    login.names_endpoint = !absl::StrCat(GetEnv("AWS_ENDPOINT_URL"), GetEnv("AWS_ENDPOINT_URL_IAM"),
                                         GetEnv("AWS_ENDPOINT_URL_STS"))
                                .empty();
  }
  if (!config.ns.empty() && login.keys.id.empty()) {
    return absl::PermissionDeniedError(
        "a namespaced ProviderConfig cannot use the provider's identity or files, as "
        "web_identity_token_file or credential_source would; give access keys, or use a "
        "ClusterProviderConfig");
  }
  if (!source.empty()) RETURN_IF_ERROR(StartFrom(source, config, login));
  for (const JsonView role : spec["assumeRoleChain"].array()) login.chain.push_back(RoleOf(role));
  return login;
}

}  // namespace frugal::iam
