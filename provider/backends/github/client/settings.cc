#include "provider/backends/github/client/settings.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/base/status.h"

namespace frugal::github {

absl::StatusOr<Settings> Settings::Of(const sdk::SessionConfig& config) {
  const JsonView spec(config.spec);
  const std::string_view source = spec["credentials"]["source"].text();
  if (source == "None" || source == "InjectedIdentity") {
    return absl::InvalidArgumentError(absl::StrFormat(
        "GitHub needs a token, which credentials source %s does not give; use source Secret",
        source));
  }
  ASSIGN_OR_RETURN(Credentials credentials, Credentials::Parse(config.credentials));
  ASSIGN_OR_RETURN(std::shared_ptr<const http::Route> route,
                   sdk::RouteTo(credentials.endpoints.server, config));
  const bool namespaced = !config.ns.empty();
  return Settings{.config = absl::StrCat(namespaced ? "" : "Cluster",
                                         "ProviderConfig.github.frugal.crossplane.io/", config.ns,
                                         namespaced ? "/" : "", config.name),
                  .credentials = std::move(credentials),
                  .route = std::move(route),
                  .pace = observe::Pace::Of(spec)};
}

}  // namespace frugal::github
