// HTTP, behind one small interface.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace frugal::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

// PEM text. An empty `ca` means the system's bundle, or SSL_CERT_FILE.
struct Tls {
  std::string ca;
  std::string client_certificate;
  std::string client_key;
  // The name to expect in the server's certificate, where it is not the URL's host.
  std::string server_name;
  bool skip_verify = false;
};

// How to reach one API; the same for all of its requests.
struct Route {
  Tls tls;
  // Refuses loopback, link-local and unspecified addresses, checked on the resolved address.
  bool forbid_local_addresses = false;
  // Ignores HTTPS_PROXY and its kin.
  bool bypass_proxy = false;
  // Used in place of HTTPS_PROXY and its kin, if set.
  std::string proxy;
};

// AWS Signature Version 4, used if `scope` is set.
struct AwsSignature {
  std::string scope;  // "REGION:SERVICE"
  std::string access_key_id;
  std::string secret_access_key;
};

struct Request {
  std::string method = "GET";
  std::string url;
  // A value with a control character is refused, so users' text stays text.
  Headers headers;
  std::string body;
  absl::Duration timeout = absl::Seconds(15);
  size_t max_response_bytes = size_t{64} << 20;
  std::shared_ptr<const Route> route;
  AwsSignature aws;
  bool only_reads = false;  // It changes nothing, whatever its method.
};

struct Response {
  int status = 0;
  Headers headers;
  std::string body;

  // Empty if absent. Ignores case.
  std::string_view Header(std::string_view name) const;
  bool ok() const { return status >= 200 && status < 300; }
};

// Thread-safe. Never follows a redirect, and never sends a request twice, except a GET or HEAD
// that met a connection which the server had just closed.
class Transport {
 public:
  virtual ~Transport() = default;
  // Blocks. Any complete reply is a Response, whatever its status. Errors have stable messages:
  // Unavailable (network, truncation), DeadlineExceeded, Cancelled (shutdown), OutOfRange (too
  // large), PermissionDenied (forbidden address), FailedPrecondition (TLS), InvalidArgument.
  virtual absl::StatusOr<Response> Send(const Request& request) = 0;
};

}  // namespace frugal::http
