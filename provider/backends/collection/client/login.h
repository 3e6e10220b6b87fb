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

  // Sends a request only if there is a token URL. `rotated` keeps the refresh token last issued.
  absl::StatusOr<sdk::Grant> LogIn(sdk::Channel& channel, std::string& rotated) const;
  // One header, or none.
  http::Headers HeadersOf(const sdk::Grant& grant) const;

  std::string header = "Authorization";
  std::string scheme;  // Such as "Bearer ".
  std::string token;
  std::string password;
  std::string refresh_token;
  http::Request token_request;  // Without a URL unless tokens are issued.
  std::string token_at = "/access_token";
  std::string expires_at = "/expires_in";
};

// sdk::RouteTo, with `tls` laid over it.
absl::StatusOr<std::shared_ptr<const http::Route>> RouteWith(const http::Tls& tls,
                                                             const http::Url& server,
                                                             const sdk::SessionConfig& config);

}  // namespace frugal::collection
