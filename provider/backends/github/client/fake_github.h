// For tests: a Transport that a function answers, so that no request leaves the process.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/log/check.h"
#include "provider/backends/github/client/api.h"
#include "provider/base/fake_clock.h"

namespace frugal::github {

class FakeGitHub : public http::Transport {
 public:
  absl::StatusOr<http::Response> Send(const http::Request& request) override {
    return answer(request);
  }

  // A client with the default settings, which must not outlive this.
  std::shared_ptr<Api> Connect(const json::object& credentials, std::string name = "default") {
    auto session = Api::Connect({.outside = outside,
                                 .name = std::move(name),
                                 .spec = {},
                                 .credentials = json::serialize(credentials)});
    CHECK_OK(session.status());
    return std::static_pointer_cast<Api>(*session);
  }

  static std::string HeaderOf(const http::Request& request, std::string_view name) {
    return std::string(http::Response{.headers = request.headers}.Header(name));
  }

  std::function<absl::StatusOr<http::Response>(const http::Request&)> answer;
  FakeClock clock;
  observe::Budgets budgets{clock};
  sdk::Outside outside{clock, *this, budgets};
};

}  // namespace frugal::github
