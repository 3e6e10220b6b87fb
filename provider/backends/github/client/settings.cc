#include "provider/backends/github/client/settings.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "apis/github/v1alpha1/provider_config.pb.h"
#include "provider/base/status.h"
#include "provider/sdk/kind.h"

namespace frugal::github {

absl::StatusOr<Settings> Settings::Of(const sdk::SessionConfig& config) {
  v1alpha1::ProviderConfigSpec spec;
  RETURN_IF_ERROR(sdk::ParseMessage(config.spec, spec));
  const std::string& source = spec.credentials().source();
  if (source == "None" || source == "InjectedIdentity") {
    return absl::InvalidArgumentError(absl::StrFormat(
        "GitHub needs a token, which credentials source %s does not give; use source Secret",
        source));
  }
  ASSIGN_OR_RETURN(Credentials credentials, Credentials::Parse(config.credentials));
  ASSIGN_OR_RETURN(std::shared_ptr<const http::Route> route,
                   sdk::RouteTo(credentials.endpoints.server, config));
  const int published_pace = credentials.endpoints.hosted ? 500 : 0;
  const bool namespaced = !config.ns.empty();
  return Settings{
      .config =
          absl::StrCat(namespaced ? "" : "Cluster", "ProviderConfig.github.frugal.crossplane.io/",
                       config.ns, namespaced ? "/" : "", config.name),
      .credentials = std::move(credentials),
      .route = std::move(route),
      .pace = observe::Pace::Of(config.spec),
      .content_per_hour = spec.has_content_per_hour() ? spec.content_per_hour() : published_pace,
      .wants_webhooks = spec.has_webhook_secret_ref()};
}

}  // namespace frugal::github
