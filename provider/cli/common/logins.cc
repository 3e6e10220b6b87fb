#include "provider/cli/common/logins.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/base/file.h"
#include "provider/base/status.h"

namespace frugal::cli {
namespace {

// The first that is set.
std::string Variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    std::string value(absl::StripAsciiWhitespace(GetEnv(name)));
    if (!value.empty()) return value;
  }
  return "";
}

absl::Status CompleteGitHub(bool from_file, Login& login) {
  login.spec.erase("webhookSecretRef");
  absl::StatusOr<json::object> keys =
      from_file ? ParseJsonObject(login.credentials) : json::object();
  if (!keys.ok()) return absl::OkStatus();  // The back end says what is wrong with it.
  const auto fill = [&](std::string_view key, const std::string& value) {
    const bool given = std::ranges::any_of(
        *keys, [&](const auto& member) { return absl::EqualsIgnoreCase(member.key(), key); });
    if (!given && !value.empty()) (*keys)[key] = value;
  };
  fill("owner", Variable({"GITHUB_OWNER"}));
  fill("base_url", Variable({"GITHUB_BASE_URL"}));
  if (!from_file) fill("token", Variable({"GITHUB_TOKEN", "GH_TOKEN"}));
  if (!from_file && !(keys->contains("token") && keys->contains("owner"))) {
    return absl::UnauthenticatedError(
        "no GitHub credentials; set GITHUB_TOKEN and GITHUB_OWNER, or pass --credentials FILE");
  }
  login.credentials = json::serialize(*keys);
  return absl::OkStatus();
}

absl::Status FindAwsCredentials(Login& login) {
  if (const std::string id = Variable({"AWS_ACCESS_KEY_ID"}); !id.empty()) {
    const std::string token = Variable({"AWS_SESSION_TOKEN"});
    login.spec.erase("profile");
    login.credentials =
        absl::StrCat("[default]\naws_access_key_id = ", id,
                     "\naws_secret_access_key = ", Variable({"AWS_SECRET_ACCESS_KEY"}),
                     token.empty() ? "" : "\naws_session_token = ", token, "\n");
    return absl::OkStatus();
  }
  if (!Variable({"AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI"}).empty()) {
    Child(login.spec, "credentials")["source"] = "InjectedIdentity";
    return absl::OkStatus();
  }
  const std::string named = Variable({"AWS_SHARED_CREDENTIALS_FILE"});
  absl::StatusOr<std::string> text =
      ReadFile(named.empty() ? GetEnv("HOME") + "/.aws/credentials" : named);
  if (named.empty() && absl::IsNotFound(text.status())) {
    return absl::UnauthenticatedError(
        "no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or pass "
        "--credentials FILE");
  }
  ASSIGN_OR_RETURN(login.credentials, std::move(text));
  return absl::OkStatus();
}

absl::Status CompleteAws(bool from_file, Login& login) {
  const std::string iam = Variable({"AWS_ENDPOINT_URL_IAM", "AWS_ENDPOINT_URL"});
  const std::string sts =
      Variable({"AWS_ENDPOINT_URL_STS", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_IAM"});
  json::object endpoints;
  for (const auto& [service, trusted] : {std::pair("iam", iam), std::pair("sts", sts)}) {
    const JsonView own = JsonView(login.spec)["endpoints"][service];
    const std::string_view declared = (own ? own : JsonView(login.spec)["endpoint"]).text();
    if (!trusted.empty()) {
      endpoints[service] = trusted;
    } else if (!declared.empty()) {
      return absl::PermissionDeniedError(
          absl::StrCat(own ? "spec.endpoints" : "spec.endpoint", " would send your credentials to ",
                       declared, "; if you trust it, set AWS_ENDPOINT_URL to it"));
    }
  }
  if (!endpoints.empty()) login.spec["endpoints"] = std::move(endpoints);
  for (const auto& [field, variable] :
       {std::pair("useFipsEndpoint", "AWS_USE_FIPS_ENDPOINT"),
        std::pair("useDualStackEndpoint", "AWS_USE_DUALSTACK_ENDPOINT")}) {
    if (absl::EqualsIgnoreCase(Variable({variable}), "true")) login.spec[field] = true;
  }
  const auto set = [&](std::string_view field, const std::string& value) {
    if (!value.empty()) login.spec[field] = value;
  };
  set("profile", Variable({"AWS_PROFILE"}));
  if (!login.spec.contains("region")) set("region", Variable({"AWS_REGION", "AWS_DEFAULT_REGION"}));
  return from_file ? absl::OkStatus() : FindAwsCredentials(login);
}

}  // namespace

absl::Status AddOwnCredentials(std::string_view group, const std::optional<std::string>& text,
                               Login& login) {
  const bool from_file = text.has_value();
  login.credentials = text.value_or("");
  // The limits on a tenant's config guard the provider's pod, which this is not.
  login.ns.clear();
  Child(login.spec, "credentials")["source"] = "Secret";
  if (group == "github") return CompleteGitHub(from_file, login);
  if (group == "iam") return CompleteAws(from_file, login);
  if (from_file) return absl::OkStatus();
  return absl::UnauthenticatedError(
      "its Secret is not among the manifests; add it, or pass --credentials collection=FILE");
}

absl::StatusOr<std::unique_ptr<Connection>> ConnectAsUser(Context& context, std::string_view group,
                                                          const std::string& credentials) {
  std::optional<std::string> text;
  if (!credentials.empty()) {
    ASSIGN_OR_RETURN(text, ReadFile(credentials));
  }
  Login login;
  RETURN_IF_ERROR(AddOwnCredentials(group, text, login));
  return Connection::Open(context, *context.FindBackend(group), std::move(login));
}

}  // namespace frugal::cli
