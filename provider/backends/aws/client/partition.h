// AWS partitions, and where IAM and STS are in each. Pure.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace frugal::iam {

struct Endpoint {
  std::string url;
  std::string scope;  // "REGION:SERVICE", for the signature.
  std::string version;
};

struct Location {
  std::string partition;
  std::string region;
  Endpoint iam;
  Endpoint sts;
};

struct Variant {
  bool fips = false;
  bool dual_stack = false;
};

// By `region`; if that is empty, by the partition of `role_arn`; and otherwise in us-east-1.
absl::StatusOr<Location> Locate(std::string_view region, std::string_view role_arn,
                                Variant variant = {});

}  // namespace frugal::iam
