// Checks the Lease's deadline before each write is sent.
#pragma once

#include <functional>
#include <utility>

#include "absl/status/statusor.h"
#include "provider/http/transport.h"

namespace frugal {

// A process that was frozen past its Lease wakes with its requests ready to go, perhaps before the
// thread that watches the deadline has run.
class WriteGate : public http::Transport {
 public:
  WriteGate(http::Transport& inner, std::function<bool()> leading)
      : inner_(inner), leading_(std::move(leading)) {}

  absl::StatusOr<http::Response> Send(const http::Request& request) override {
    if (request.method != "GET" && !leading_())
      return absl::CancelledError("the Lease has run out");
    return inner_.Send(request);
  }

 private:
  http::Transport& inner_;
  const std::function<bool()> leading_;
};

}  // namespace frugal
