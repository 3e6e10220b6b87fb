// A role's inline policies and attachments, which Role and the two kinds beneath it all write.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "provider/backends/aws/kinds/context.h"

namespace frugal::iam {

absl::Status PutInlinePolicy(Api& api, const std::string& role, std::string_view name,
                             std::string_view document);
absl::Status DeleteInlinePolicy(Api& api, const std::string& role, std::string_view name);
absl::Status Attach(Api& api, const std::string& role, std::string_view arn);
absl::Status Detach(Api& api, const std::string& role, std::string_view arn);

// In a list of `name` and `policy`. Ignores case, as IAM does.
JsonView FindInlinePolicy(JsonView policies, std::string_view name);
bool Lists(JsonView list, std::string_view text);

// The RoleDetails of the role that a RolePolicy or RolePolicyAttachment belongs to. Sets the
// obstacle if there is none. If the object may not change the role, that is an error, or on
// deletion leaves it frozen.
absl::StatusOr<std::optional<observe::Record>> FindParentRole(const Context& context,
                                                              const std::string& name,
                                                              sdk::Observation& seen);

}  // namespace frugal::iam
