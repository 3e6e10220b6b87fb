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
  std::string session_name;  // Empty for the config's own.
  Form session_tags;
};

// How to get the keys that sign IAM requests: one starting point, then the chain.
struct Login {
  Keys keys;
  // Web identity. The token is exchanged for the first role of the chain.
  std::string web_token_file;
  std::string web_token;
  // EKS Pod Identity.
  std::string container_url;
  std::string container_token_file;

  // The instance metadata service.
  std::string instance_url;
  // A profile's `credential_source`, which stands for one of the pod's own starting points.
  std::string credential_source;

  std::vector<RoleToAssume> chain;
  std::string region;
  Variant variant;
  bool names_endpoint = false;  // The profile or the pod does, and that is not followed.
};

// An empty `profile` means "default", or the only one. Errors never quote a value.
absl::StatusOr<Login> ParseCredentialsFile(std::string_view text, std::string_view profile);

}  // namespace frugal::iam
