// Fetches the keys that sign requests, from wherever the config says.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/backends/aws/client/credentials_file.h"
#include "provider/base/clock.h"
#include "provider/http/transport.h"
#include "provider/sdk/channel.h"

namespace frugal::iam {

Keys KeysOf(const sdk::Grant& grant);

// Sends a request of the Query protocol, and leaves what it gave in `result`.
sdk::Exchange SendQuery(http::Transport& transport, std::string_view action, http::Request request,
                        json::object& result);

class Keyring {
 public:
  struct Options {
    Login login;
    std::string session_name;
    Endpoint sts;
    std::shared_ptr<const http::Route> route;
  };

  Keyring(sdk::Channel& channel, Options options)
      : channel_(channel), options_(std::move(options)) {}

  // One call at a time. The grant's `quota_owner` is the account's number.
  absl::StatusOr<sdk::Grant> LogIn();

 private:
  absl::StatusOr<std::string> AskAgent(std::string_view agent, http::Request request) const;
  absl::StatusOr<sdk::Grant> FromContainer() const;
  absl::StatusOr<sdk::Grant> FromInstance() const;
  absl::StatusOr<sdk::Grant> Assume(const RoleToAssume& role, const Keys& keys) const;
  absl::StatusOr<json::object> Sts(std::string_view action, const Form& form,
                                   const Keys& keys) const;

  sdk::Channel& channel_;
  const Options options_;
  std::string account_;
};

}  // namespace frugal::iam
