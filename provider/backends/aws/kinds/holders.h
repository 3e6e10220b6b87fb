// Roles, users and groups as holders of policies, which several kinds write.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "provider/backends/aws/kinds/context.h"
#include "provider/backends/aws/sources/account_source.h"

namespace frugal::iam {

absl::Status PutInlinePolicy(Api& api, const std::string& role, std::string_view name,
                             std::string_view document);
absl::Status DeleteInlinePolicy(Api& api, const std::string& role, std::string_view name);

struct Holders {
  absl::Status Attach(Api& api, const std::string& name, std::string_view arn) const;
  absl::Status Detach(Api& api, const std::string& name, std::string_view arn) const;

  // The details of the one that an object belongs to. Sets the obstacle if there is none. If the
  // object may not change it, that is an error, or on deletion leaves it frozen.
  absl::StatusOr<std::optional<observe::Record>> FindParent(const Context& context,
                                                            const std::string& name,
                                                            sdk::Observation& seen) const;

  std::string_view noun;   // As actions spell it.
  std::string_view field;  // As specs and messages do.
  const AccountSource& details;
  const AccountSource& guards;  // The cheapest read that has its owner.
};

Holders Roles();
Holders Users();
Holders Groups();

// In a list of `name` and `policy`. Ignores case, as IAM does.
JsonView FindInlinePolicy(JsonView policies, std::string_view name);
// Ignores case too.
bool Lists(JsonView list, std::string_view text);

}  // namespace frugal::iam
