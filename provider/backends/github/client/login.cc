#include "provider/backends/github/client/login.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "provider/backends/github/client/app_key.h"
#include "provider/base/status.h"
#include "provider/http/url.h"

namespace frugal::github {
namespace {

// What the App does as itself does not spend its installation's quota.
constexpr std::string_view kAppQuota = "app";

}  // namespace

absl::StatusOr<sdk::Grant> Login::LogIn() {
  ASSIGN_OR_RETURN(sdk::Grant grant, credentials_.app ? AsInstallation() : AsUser());
  if (!grant.principal.empty()) {
    grant.quota_owner =
        absl::StrCat(credentials_.endpoints.server.Authority(), "/", grant.principal);
  }
  return grant;
}

absl::StatusOr<sdk::Grant> Login::AsUser() {
  const absl::StatusOr<Reply> user =
      requester_.Send({.call = {.path = "/user"}, .bearer = credentials_.token});
  // An installation's token is nobody's.
  if (absl::IsPermissionDenied(user.status())) return sdk::Grant{.token = credentials_.token};
  if (absl::IsNotFound(user.status())) {
    return absl::FailedPreconditionError(
        "the server has no /user, so it is not GitHub's API; check base_url");
  }
  RETURN_IF_ERROR(user.status());
  const std::vector<std::string_view> scopes = absl::StrSplit(user->scopes, absl::ByAnyChar(", "));
  allows_writes_ =
      absl::c_linear_search(scopes, "repo") || absl::c_linear_search(scopes, "admin:org");
  return sdk::Grant{.token = credentials_.token, .principal = JsonView(user->body)["login"].id()};
}

absl::StatusOr<json::value> Login::AskAsApp(const Call& call) {
  const AppCredentials& app = *credentials_.app;
  ASSIGN_OR_RETURN(const std::string jwt,
                   SignAppJwt(app.pem, app.id, clock_.Now() + requester_.skew()));
  absl::StatusOr<Reply> reply = requester_.Send({.call = call, .quota = kAppQuota, .bearer = jwt});
  if (reply.ok()) return std::move(reply->body);
  sdk::Redactor redactor;
  redactor.Add(jwt);
  const absl::Status error = redactor.Error(reply.status());
  if (absl::IsUnauthenticated(error)) {
    return absl::UnauthenticatedError(
        "GitHub does not accept the App's key (401); check that app_auth's id is the App's, and "
        "that its pem_file is a key that the App still has");
  }
  if (absl::IsNotFound(error)) {
    found_installation_.clear();  // Installing it again gives it another ID.
    return absl::UnauthenticatedError(absl::StrFormat(
        "GitHub finds no such installation of the App; install the App in the organisation %s, "
        "and correct or leave out app_auth's installation_id",
        credentials_.owner));
  }
  if (absl::IsPermissionDenied(error)) {
    return absl::UnauthenticatedError(absl::StrCat("cannot log in as the App: ", error.message()));
  }
  return Prefix("cannot log in as the App", error);
}

absl::StatusOr<sdk::Grant> Login::AsInstallation() {
  std::string installation = credentials_.app->installation_id;
  if (installation.empty() && found_installation_.empty()) {
    ASSIGN_OR_RETURN(const json::value found,
                     AskAsApp({.path = absl::StrCat("/orgs/", http::Escape(credentials_.owner),
                                                    "/installation")}));
    found_installation_ = JsonView(found)["id"].id();
  }
  if (installation.empty()) installation = found_installation_;
  ASSIGN_OR_RETURN(const json::value reply,
                   AskAsApp({.method = "POST",
                             .path = absl::StrCat("/app/installations/", http::Escape(installation),
                                                  "/access_tokens"),
                             .body = json::object()}));
  const JsonView issued(reply);
  sdk::Grant grant{.token = issued["token"].id(),
                   .expiry = ParseTimestamp(issued["expires_at"].text()) - requester_.skew(),
                   .principal = absl::StrCat("installation/", installation)};
  if (grant.token.empty() || grant.expiry <= clock_.Now()) {
    return absl::FailedPreconditionError(
        "GitHub's answer to the App's login holds no usable token; check base_url");
  }
  allows_writes_ = std::ranges::any_of(issued["permissions"].object(),
                                       [](const auto& each) { return each.value() != "read"; });
  return grant;
}

}  // namespace frugal::github
