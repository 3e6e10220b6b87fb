// Where a gRPC ProviderConfig may connect.
#pragma once

#include <netdb.h>

#include <string>

#include "absl/status/statusor.h"
#include "provider/http/transport.h"
#include "provider/sdk/session.h"

namespace frugal::collection {

struct GrpcTarget {
  // Applies the rules of sdk::RouteTo. Pure.
  static absl::StatusOr<GrpcTarget> Parse(const sdk::SessionConfig& config, const http::Tls& tls);

  // What to give gRPC. For a tenant this blocks to resolve the name, and returns the addresses that
  // it has checked, so that a second lookup cannot give others.
  absl::StatusOr<std::string> Resolve() const;

  // Whether a connection goes through HTTPS_PROXY, given the value of NO_PROXY. Pure.
  bool UsesProxy(std::string_view no_proxy) const;

  std::string Authority() const { return socket.empty() ? host + ":" + port : socket; }

  std::string socket;  // "unix:PATH"
  std::string host;
  std::string port;
  bool plaintext = false;
  http::Route route;
};

// A gRPC target for a list of addresses, unless one of them is local. Pure.
absl::StatusOr<std::string> PinnedTarget(const addrinfo& addresses);

}  // namespace frugal::collection
