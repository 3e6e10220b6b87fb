// IAM roles for service accounts: the trust statement, and the annotation on each account.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "provider/backends/aws/kinds/context.h"
#include "provider/kube/client.h"

namespace frugal::iam {

// The trust policy that a Role should have: its own or the config's default, and the statement for
// its `serviceAccounts`. Empty if it has none of them. Checks guardrails if the object asks for it.
absl::StatusOr<std::string> TrustPolicyOf(const Context& context);

// Keeps the role's ARN on the service accounts of its own namespace. The right to do so is
// optional, so they are not watched, and without it nothing happens.
class ServiceAccounts {
 public:
  ServiceAccounts(const Context& context, kube::Client* cluster)
      : context_(context), cluster_(cluster) {}

  // For a role that exists and is this object's. Notes what Update would change, and when to look
  // again. A role that is being deleted wants no annotation.
  void Observe(std::string_view arn, sdk::Observation& seen);
  absl::Status Update();

 private:
  const Context& context_;
  kube::Client* cluster_;
  std::vector<std::pair<kube::Key, json::object>> patches_;
};

}  // namespace frugal::iam
