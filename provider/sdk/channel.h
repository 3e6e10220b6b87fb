// The one way out to any API: login, budget, health and redaction, for HTTP and gRPC alike.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"
#include "provider/http/transport.h"
#include "provider/observe/budget.h"
#include "provider/sdk/login.h"
#include "provider/sdk/redactor.h"

namespace frugal::sdk {

// What all channels share. It outlives them.
struct Outside {
  Clock& clock;
  http::Transport& transport;
  observe::Budgets& budgets;
  std::stop_token stop;
  // If set, a request that is throttled waits in this and is sent again.
  std::function<void(absl::Time until)> await_quota;
};

inline constexpr size_t kMostReplyBytes = size_t{32} << 20;
inline constexpr int64_t kMostReplyValues = 1'000'000;

// At least as many as the JSON or XML `text` holds. Parsing takes memory for each, however short.
int64_t CountValues(std::string_view text);
// OutOfRange for a reply that would take too much memory to parse.
absl::Status CheckReplySize(std::string_view text);

// What a request spends.
struct Terms {
  std::string_view quota;
  bool write = false;
  // The API's own limits. The config's `spec.budget` is added to them.
  std::vector<observe::RateCost> costs;
  std::string_view api;  // For metrics, where it is not the channel's own.
  // Names a limit of its own whose rate must be learned. Throttling then slows only that.
  std::string_view bucket;
};

// What came of sending one request.
struct Exchange {
  // The API said to slow down.
  struct Throttle {
    std::optional<absl::Time> until;
    absl::Duration first_pause;  // If it did not say for how long. It doubles.
  };

  int http_status = 0;  // Zero if no reply came.
  absl::Status status;  // Unauthenticated if the API refused the grant.
  std::optional<Throttle> throttle;
};

// Thread-safe. Calls block, and their errors hold none of the login's secrets.
class Channel {
 public:
  struct Options {
    std::string_view api;  // For metrics.
    // Names the budget that is spent until a grant says whose the quota is.
    std::string server;
    std::vector<std::string> secrets;
    observe::Pace pace;
    Login::LogIn log_in;
  };

  Channel(Outside& outside, Options options);

  // Runs `send` when the budget allows, and once more if the API refused a grant that can be
  // renewed, and so did nothing.
  absl::Status Send(const Terms& terms, absl::FunctionRef<Exchange(const Grant&)> send);
  // For the requests of the login itself.
  absl::Status SendAnonymously(const Terms& terms, absl::FunctionRef<Exchange()> send);
  absl::StatusOr<std::shared_ptr<const Grant>> LogIn() { return login_.Get(); }

  // These never block.
  // OK if such a request could go within `patience`, and otherwise ThrottledUntil.
  absl::Status CheckBudget(const Terms& terms, absl::Duration patience) const;
  // Whether the API accepted the credential when it was last used.
  absl::Status Health() const ABSL_LOCKS_EXCLUDED(mu_);
  // Empty until it is known.
  std::string Principal() const;
  // Knows the config's secrets and the last grant's.
  Redactor redactor() const;
  std::shared_ptr<observe::Budget> budget() const ABSL_LOCKS_EXCLUDED(mu_);
  absl::Time NextPoll(std::string_view quota) const;

  Outside& outside() const { return outside_; }

 private:
  absl::Status SendOnce(const Terms& terms, absl::FunctionRef<Exchange(const Grant&)> send);
  absl::StatusOr<Grant> Renew() ABSL_LOCKS_EXCLUDED(mu_);
  std::vector<observe::RateCost> CostsOf(const Terms& terms) const;
  absl::Status Conclude(const Terms& terms, const Exchange& exchange) const;

  Outside& outside_;
  const Options options_;
  Login login_;

  mutable absl::Mutex mu_;
  std::shared_ptr<observe::Budget> budget_ ABSL_GUARDED_BY(mu_);
  absl::Status rejection_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::sdk
