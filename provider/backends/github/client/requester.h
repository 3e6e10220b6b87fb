// Turns calls into GitHub's HTTP requests, and its replies into results and quota reports.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/backends/github/client/call.h"
#include "provider/backends/github/client/settings.h"
#include "provider/sdk/channel.h"

namespace frugal::github {

// Thread-safe.
class Requester {
 public:
  struct Request {
    const Call& call;
    std::string_view quota = kRestQuota;
    bool write = false;
    // Set by a login, in place of the channel's grant.
    std::optional<std::string_view> bearer;
  };

  // Both must outlive it.
  Requester(sdk::Channel& channel, const Settings& settings)
      : channel_(channel), settings_(settings) {}
  ~Requester();

  // Blocks. Anything but a 2xx or 304 is an error. Only a read follows redirects, and only within
  // the server.
  absl::StatusOr<Reply> Send(const Request& request);

  sdk::Terms TermsOf(std::string_view quota, bool write, bool creates) const;
  // How far GitHub's clock is ahead of ours.
  absl::Time NextPoll(std::string_view quota) const;
  absl::Duration skew() const { return absl::Seconds(skew_seconds_.load()); }

 private:
  sdk::Exchange Transfer(const Request& request, const std::string& url, std::string_view bearer,
                         std::optional<Reply>& reply);
  void Note(const Request& request, const http::Response& response, JsonView body);

  sdk::Channel& channel_;
  const Settings& settings_;
  std::atomic<bool> reports_expiry_ = false;
  std::atomic<double> skew_seconds_ = 0;
};

}  // namespace frugal::github
