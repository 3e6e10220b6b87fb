// What a platform team lets the objects of one ProviderConfig do. Pure.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/backends/aws/rules/pattern.h"
#include "provider/backends/aws/rules/placeholders.h"
#include "provider/base/json.h"

namespace frugal::iam {

// The error for `what`, which breaks `spec.guardrails.RULE`.
absl::Status Violation(std::string_view rule, std::string_view what);

// Whether the guardrails can bound what an object of `kind` does.
bool IsCovered(std::string_view kind);

struct Guardrails {
  static absl::StatusOr<Guardrails> Parse(JsonView spec);

  // Both take what ParseDocument returns, and name the statement and the rule. Deny statements
  // pass.
  absl::Status CheckPermissions(const json::object& document,
                                const Placeholders& placeholders) const;
  absl::Status CheckTrust(const json::object& document, const Placeholders& placeholders) const;

  // OK if objects of `kind` may be used.
  absl::Status CheckKind(std::string_view kind) const;

  bool IsDefaultPolicy(std::string_view arn, const Placeholders& placeholders) const;
  bool AllowsManagedPolicy(std::string_view arn, const Placeholders& placeholders) const;
  // No object may write the boundary or a default policy, even one that does not exist yet.
  absl::Status CheckPolicyArn(std::string_view arn, const Placeholders& placeholders) const;
  std::vector<std::string> DefaultPolicies(const Placeholders& placeholders) const;

  std::vector<Pattern> allowed_actions;
  std::vector<Pattern> forbidden_resources;
  std::vector<Pattern> allowed_managed_policies;
  std::vector<Pattern> allowed_trust_principals;
  std::optional<int> max_roles_per_namespace;
  std::vector<std::string> allowed_kinds;
  bool allow_session_tags = false;

  // Templates, for Placeholders::Expand. Empty if not set.
  std::string permissions_boundary;
  std::string role_name_template;
  std::string policy_name_template;
  std::string path;
  std::string default_trust_policy;
  std::map<std::string, std::string> default_tags;
  std::vector<std::string> default_managed_policy_arns;
};

}  // namespace frugal::iam
