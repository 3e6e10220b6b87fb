#include "provider/sdk/session.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace frugal::sdk {

std::string Account::Name() const {
  return absl::StrCat(server, owner.empty() || owner.starts_with('/') ? "" : "/", owner);
}

bool Account::SameAs(const Account& other) const {
  const bool by_id = !owner_id.empty() && !other.owner_id.empty();
  return server == other.server && (by_id ? owner_id == other.owner_id : owner == other.owner);
}

absl::StatusOr<std::shared_ptr<const http::Route>> RouteTo(const http::Url& server,
                                                           const SessionConfig& config) {
  const bool tenant = !config.ns.empty();
  // The transport checks every resolved address; this only says so sooner.
  if (tenant && server.IsLoopback()) {
    return absl::PermissionDeniedError(
        absl::StrFormat("a namespaced ProviderConfig cannot reach the loopback address %s; use a "
                        "ClusterProviderConfig",
                        server.host));
  }
  if (server.scheme != "https" && !server.IsLoopback() &&
      !JsonView(config.spec)["allowInsecureHttp"].flag()) {
    return absl::FailedPreconditionError(
        absl::StrFormat("%s would get the credentials unencrypted; use https, or set "
                        "spec.allowInsecureHttp",
                        server.Origin()));
  }
  return std::make_shared<const http::Route>(
      http::Route{.tls = {.ca = std::string(JsonView(config.spec)["caBundle"].text())},
                  .forbid_local_addresses = tenant});
}

}  // namespace frugal::sdk
