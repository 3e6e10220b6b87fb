// What a ProviderConfig says about reaching GitHub.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "provider/backends/github/client/credentials.h"
#include "provider/http/transport.h"
#include "provider/sdk/session.h"

namespace frugal::github {

struct Settings {
  static absl::StatusOr<Settings> Of(const sdk::SessionConfig& config);

  std::string config;  // As metrics and logs name it.
  Credentials credentials;
  std::shared_ptr<const http::Route> route;
  observe::Pace pace;
  int content_per_hour = 0;  // Zero leaves the pace to GitHub's replies.
  bool wants_webhooks = false;
};

}  // namespace frugal::github
