// Turns a ProviderConfig's credentials into the header that each request carries.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "provider/http/transport.h"
#include "provider/sdk/session.h"

namespace frugal::collection {

struct Login {
  // Sends nothing. `tls` also serves for the token URL.
  static absl::StatusOr<Login> Parse(const sdk::SessionConfig& config, const http::Tls& tls);

  // Sends a request only for OAuth2.
  absl::StatusOr<sdk::Grant> LogIn(sdk::Channel& channel) const;
  // One header, or none.
  http::Headers HeadersOf(const sdk::Grant& grant) const;

  std::string header = "Authorization";
  std::string scheme;  // Such as "Bearer ".
  std::string token;
  std::string password;
  http::Request token_request;  // Without a URL unless the type is OAuth2.
};

// sdk::RouteTo, with `tls` laid over it.
absl::StatusOr<std::shared_ptr<const http::Route>> RouteWith(const http::Tls& tls,
                                                             const http::Url& server,
                                                             const sdk::SessionConfig& config);

}  // namespace frugal::collection
