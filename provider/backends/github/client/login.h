// Logs in with a token, or as one installation of a GitHub App.
#pragma once

#include <atomic>
#include <string>

#include "absl/status/statusor.h"
#include "provider/backends/github/client/requester.h"
#include "provider/sdk/login.h"

namespace frugal::github {

// Its errors are never NotFound or PermissionDenied, which callers would take to be about the
// resource that they asked for.
class Login {
 public:
  // All three must outlive this.
  Login(const Credentials& credentials, Requester& requester, Clock& clock)
      : credentials_(credentials), requester_(requester), clock_(clock) {}

  // One call at a time.
  absl::StatusOr<sdk::Grant> LogIn();
  // The last grant's scopes or permissions allow some write. Thread-safe.
  bool allows_writes() const { return allows_writes_; }

 private:
  absl::StatusOr<sdk::Grant> AsUser();
  absl::StatusOr<sdk::Grant> AsInstallation();
  absl::StatusOr<json::value> AskAsApp(const Call& call);

  const Credentials& credentials_;
  Requester& requester_;
  Clock& clock_;
  std::string found_installation_;
  std::atomic<bool> allows_writes_ = false;
};

}  // namespace frugal::github
