// Reads an AWS credentials file. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/backends/aws/client/query.h"

namespace frugal::iam {

struct RoleToAssume {
  std::string arn;
  std::string external_id;
};

// How to get the keys that sign IAM requests: one of three starting points, then the chain.
struct Login {
  Keys keys;
  // Web identity. The token is exchanged for the first role of the chain.
  std::string web_token_file;
  // EKS Pod Identity.
  std::string container_url;
  std::string container_token_file;

  std::vector<RoleToAssume> chain;
  std::string region;
};

// An empty `profile` means "default", or the only one. Errors never quote a value.
absl::StatusOr<Login> ParseCredentialsFile(std::string_view text, std::string_view profile);

}  // namespace frugal::iam
