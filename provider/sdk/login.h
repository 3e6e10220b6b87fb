// Stays logged in to an API, whatever its way of logging in.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "provider/base/clock.h"

namespace frugal::sdk {

// What a login gave.
struct Grant {
  std::string key_id;
  std::string secret;
  std::string token;
  absl::Time expiry = absl::InfiniteFuture();
  // Who the API takes us for, and whose quota that spends. The API must have confirmed both, or one
  // tenant could spend another's budget. They hold no secret.
  std::string principal;
  std::string quota_owner;
};

// Thread-safe. Callers that arrive together share one login, and its failure is remembered for a
// while, so a thousand objects cost what one does.
class Login {
 public:
  using LogIn = std::function<absl::StatusOr<Grant>()>;

  // How long a refusal is given to callers before the API is asked again.
  static constexpr absl::Duration kFailureMemory = absl::Seconds(10);

  // Calls of `log_in` never overlap.
  Login(Clock& clock, LogIn log_in) : clock_(clock), log_in_(std::move(log_in)) {}

  // A grant that has not expired. One caller renews it, ahead of time; others wait for that only if
  // there is none to go on with.
  absl::StatusOr<std::shared_ptr<const Grant>> Get() ABSL_LOCKS_EXCLUDED(mu_);
  // The API refused `grant`. Returns true if the next one may do better.
  bool Rejected(const Grant& grant) ABSL_LOCKS_EXCLUDED(mu_);

  // These never block. The grant may have expired, and is null before the first.
  std::shared_ptr<const Grant> last() const ABSL_LOCKS_EXCLUDED(mu_);
  // An error if the login was refused and no grant is left.
  absl::Status Health() const ABSL_LOCKS_EXCLUDED(mu_);

 private:
  void Accept(absl::StatusOr<Grant> fresh) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  Clock& clock_;
  const LogIn log_in_;

  mutable absl::Mutex mu_;
  absl::CondVar renewed_;
  bool renewing_ ABSL_GUARDED_BY(mu_) = false;
  std::shared_ptr<const Grant> grant_ ABSL_GUARDED_BY(mu_);
  absl::Time renew_at_ ABSL_GUARDED_BY(mu_) = absl::InfinitePast();
  absl::Time usable_until_ ABSL_GUARDED_BY(mu_) = absl::InfinitePast();
  absl::Time rejected_at_ ABSL_GUARDED_BY(mu_) = absl::InfinitePast();
  absl::Status failure_ ABSL_GUARDED_BY(mu_);
  int failures_ ABSL_GUARDED_BY(mu_) = 0;
};

}  // namespace frugal::sdk
