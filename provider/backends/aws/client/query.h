// AWS's Query protocol: a form goes out, and XML comes back. Pure.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/backends/aws/client/partition.h"
#include "provider/base/json.h"
#include "provider/http/transport.h"

namespace frugal::iam {

using Form = std::vector<std::pair<std::string, std::string>>;

// Adds a list of strings, as NAME.member.1 and so on.
void AddMembers(std::string_view name, JsonView list, Form& form);

struct Keys {
  std::string id;  // Empty for a request that is not signed.
  std::string secret;
  std::string token;
};

http::Request QueryRequest(const Endpoint& endpoint, std::string_view action, const Form& form,
                           const Keys& keys);

// The reply's result as JSON: `member` elements become a list, and every leaf is a string.
// Errors: NotFound, AlreadyExists, PermissionDenied, Unauthenticated, ResourceExhausted
// (throttled), Aborted (worth retrying), FailedPrecondition, InvalidArgument, Unavailable and
// DataLoss. The message is the same each time, so it can go into a condition.
absl::StatusOr<json::object> QueryResult(std::string_view action, const http::Response& response);

// The marker of the next page, or empty after the last.
absl::StatusOr<std::string> NextMarker(JsonView result);

}  // namespace frugal::iam
