// Where a config says that its keys come from. It sends no request.
#pragma once

#include "absl/status/statusor.h"
#include "provider/backends/aws/client/credentials_file.h"
#include "provider/http/url.h"
#include "provider/sdk/session.h"

namespace frugal::iam {

absl::StatusOr<Login> LoginOf(const sdk::SessionConfig& config);

// Whether keys may be fetched from there. In the clear, that is only the node's own agents.
bool IsAgent(const http::Url& url);

}  // namespace frugal::iam
