// A GitHub App's private key. Pure.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace frugal::github {

// The JSON Web Token that proves to be the App `app_id` for nine minutes after `now`. Fails,
// without quoting it, unless `pem` is an unencrypted RSA private key.
absl::StatusOr<std::string> SignAppJwt(std::string_view pem, std::string_view app_id,
                                       absl::Time now);

}  // namespace frugal::github
