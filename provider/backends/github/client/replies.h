// What GitHub's replies mean. Pure.
#pragma once

#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "provider/base/json.h"
#include "provider/http/transport.h"
#include "provider/observe/budget.h"

namespace frugal::github {

// How far GitHub's clock is ahead of ours. Zero where the Date header cannot tell.
absl::Duration ClockSkew(const http::Response& response, absl::Time now);

// Empty if the server has no quota.
std::optional<observe::QuotaReport> QuotaOf(const http::Response& response, absl::Time now);

// When the token that was sent expires, by GitHub's clock. Empty if it does not.
std::optional<absl::Time> TokenExpiry(const http::Response& response);

struct Throttle {
  std::optional<absl::Time> until;  // Empty if GitHub did not say.
};
// Empty unless the request was refused for its rate. `body` is the parsed reply.
std::optional<Throttle> ThrottleOf(const http::Response& response, JsonView body, absl::Time now);

// The error for a REST reply that is not a success. `request` is such as "GET /orgs/acme".
absl::Status ErrorOf(std::string_view request, int status, JsonView body);
// The error for one entry of a GraphQL reply's `errors`.
absl::Status GraphError(JsonView error);

}  // namespace frugal::github
