// Credentials from outside the manifests: a file, or the usual variables.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/cli/common/connection.h"

namespace frugal::cli {

// Completes `login`, whose spec may come from a manifest, for the API group `group`. `text` is what
// the Secret would hold; without it, the variables are used. A manifest never decides where GitHub
// or AWS credentials from outside it are sent.
absl::Status AddOwnCredentials(std::string_view group, const std::optional<std::string>& text,
                               Login& login);

// Connects with the file `credentials`, or if that is empty with what the environment gives.
absl::StatusOr<std::unique_ptr<Connection>> ConnectAsUser(Context& context, std::string_view group,
                                                          const std::string& credentials);

}  // namespace frugal::cli
