// The only Transport that a subcommand's sessions get. It cannot write, and it counts.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "absl/synchronization/mutex.h"
#include "provider/cli/common/console.h"
#include "provider/http/transport.h"

namespace frugal::cli {

// True for what only reads or logs in.
bool IsRead(const http::Request& request);

struct Usage {
  struct Quota {
    int64_t spent = 0;
    int64_t limit = 0;  // An hour's.
  };

  int requests = 0;
  int not_modified = 0;
  std::map<std::string, Quota> quotas;  // By the name that the API gives each.
};

class ReadOnlyTransport : public http::Transport {
 public:
  ReadOnlyTransport(http::Transport& inner, Clock& clock, Console& console)
      : inner_(inner), clock_(clock), console_(console) {}

  // Tries a GET again after a passing fault, since no poll will.
  absl::StatusOr<http::Response> Send(const http::Request& request) override;
  // What has been used since the last call.
  Usage TakeUsage() ABSL_LOCKS_EXCLUDED(mu_);

 private:
  void Record(const http::Response& response) ABSL_LOCKS_EXCLUDED(mu_);

  http::Transport& inner_;
  Clock& clock_;
  Console& console_;
  absl::Mutex mu_;
  Usage usage_ ABSL_GUARDED_BY(mu_);
  int64_t points_used_ ABSL_GUARDED_BY(mu_) = -1;
};

}  // namespace frugal::cli
