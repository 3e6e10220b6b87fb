#include "provider/backends/collection/client/grpc_target.h"

#include <arpa/inet.h>

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "provider/backends/collection/client/login.h"
#include "provider/base/status.h"
#include "provider/http/address.h"
#include "re2/re2.h"

namespace frugal::collection {
namespace {

std::string Unbracketed(std::string_view host) {
  return std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
}

// `range` is such as "10.0.0.0/8".
bool InRange(const std::string& address, std::string_view range) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(range, '/');
  const int family = absl::StrContains(address, ':') ? AF_INET6 : AF_INET;
  std::array<uint8_t, 16> ours{};
  std::array<uint8_t, 16> theirs{};
  uint32_t bits = 0;
  if (!absl::SimpleAtoi(parts.second, &bits) || bits > 128 ||
      inet_pton(family, address.c_str(), ours.data()) != 1 ||
      inet_pton(family, parts.first.c_str(), theirs.data()) != 1) {
    return false;
  }
  return std::ranges::none_of(std::views::iota(0U, bits), [&](uint32_t bit) {
    return ((ours[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) != 0;
  });
}

}  // namespace

absl::StatusOr<GrpcTarget> GrpcTarget::Parse(const sdk::SessionConfig& config,
                                             const http::Tls& tls) {
  const JsonView spec = JsonView(config.spec)["grpc"];
  const std::string_view text = absl::StripAsciiWhitespace(spec["target"].text());
  GrpcTarget target{.plaintext = spec["plaintext"].flag() || text.starts_with("unix:/")};
  if (target.plaintext && !(tls.ca.empty() && tls.client_key.empty())) {
    return absl::InvalidArgumentError(
        "tls has no effect with grpc.plaintext or a Unix socket; remove one of the two");
  }
  if (text.starts_with("unix:/")) {
    if (!config.ns.empty()) {
      return absl::PermissionDeniedError(
          "a namespaced ProviderConfig cannot reach a Unix socket; use a ClusterProviderConfig");
    }
    target.socket = text;
    return target;
  }
  static constexpr LazyRE2 kHostAndPort = {R"((?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(\d{1,5}))"};
  if (!RE2::FullMatch(text, *kHostAndPort, &target.port)) {
    return absl::InvalidArgumentError("grpc.target must be HOST:PORT or unix:///PATH");
  }
  const absl::StatusOr<http::Url> url =
      http::Url::Parse(absl::StrCat(target.plaintext ? "http://" : "https://", text));
  RETURN_IF_ERROR(Prefix("grpc.target", url.status()));
  ASSIGN_OR_RETURN(const std::shared_ptr<const http::Route> route, RouteWith(tls, *url, config));
  target.host = url->host;
  target.route = *route;
  return target;
}

absl::StatusOr<std::string> GrpcTarget::Resolve() const {
  if (!socket.empty()) return socket;
  if (!route.forbid_local_addresses) return "dns:///" + Authority();
  const std::string name = Unbracketed(host);
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(name.c_str(), port.c_str(), &hints, &found) != 0) {
    return absl::FailedPreconditionError(
        absl::StrFormat("cannot resolve %s; check grpc.target", host));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  return PinnedTarget(*found);
}

// gRPC reads only the lower-case variables, and would send loopback to the proxy too.
bool GrpcTarget::UsesProxy(std::string_view no_proxy) const {
  if (plaintext || http::Url{.host = host}.IsLoopback()) return false;
  const std::string name = Unbracketed(host);
  for (const std::string_view entry :
       absl::StrSplit(no_proxy, absl::ByAnyChar(", "), absl::SkipEmpty())) {
    const std::string domain = absl::StrCat(".", absl::StripPrefix(entry, "."));
    if (entry == "*" || absl::EndsWithIgnoreCase("." + name, domain) || InRange(name, entry))
      return false;
  }
  return true;
}

absl::StatusOr<std::string> PinnedTarget(const addrinfo& addresses) {
  // A target holds one family, and the resolver puts the one that works best first.
  const bool v6 = addresses.ai_family == AF_INET6;
  std::vector<std::string> pinned;
  for (const addrinfo* entry = &addresses; entry != nullptr; entry = entry->ai_next) {
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    if (http::IsLocalAddress(*entry->ai_addr) ||
        getnameinfo(entry->ai_addr, entry->ai_addrlen, host.data(), host.size(), port.data(),
                    port.size(), NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
      return absl::PermissionDeniedError(
          "a namespaced ProviderConfig cannot reach a loopback or link-local address; use a "
          "ClusterProviderConfig");
    }
    if (entry->ai_family != addresses.ai_family) continue;
    pinned.push_back(absl::StrCat(v6 ? "[" : "", host.data(), v6 ? "]:" : ":", port.data()));
  }
  return absl::StrCat(v6 ? "ipv6:" : "ipv4:", absl::StrJoin(pinned, ","));
}

}  // namespace frugal::collection
