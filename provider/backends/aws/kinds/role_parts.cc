#include "provider/backends/aws/kinds/role_parts.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "provider/backends/aws/rules/ownership.h"
#include "provider/backends/aws/sources/roles.h"

namespace frugal::iam {
namespace {

// Empty if the object may change the role.
std::string WhyNotOurs(const Context& context, const observe::Record& role) {
  const JsonView tags = JsonView(role.fields)["tagsAll"];
  if (IsInNamespace(tags, context.placeholders)) return "";
  if (OwnerOf(tags, context.placeholders) != Owner::kNobody) {
    return absl::StrFormat(
        "role \"%s\" is tagged as belonging to %s; name a role of this namespace", role.name,
        DescribeOwner(tags));
  }
  if (context.rails == nullptr) return "";
  return absl::StrFormat(
      "role \"%s\" has no ownership tags, and under guardrails only this namespace's roles can be "
      "changed; name one of those",
      role.name);
}

}  // namespace

absl::Status PutInlinePolicy(Api& api, const std::string& role, std::string_view name,
                             std::string_view document) {
  return api.Write("PutRolePolicy", {{"RoleName", role},
                                     {"PolicyName", std::string(name)},
                                     {"PolicyDocument", std::string(TrimDocument(document))}});
}

absl::Status DeleteInlinePolicy(Api& api, const std::string& role, std::string_view name) {
  return api.Remove("DeleteRolePolicy", {{"RoleName", role}, {"PolicyName", std::string(name)}});
}

absl::Status Attach(Api& api, const std::string& role, std::string_view arn) {
  return api.Write("AttachRolePolicy", {{"RoleName", role}, {"PolicyArn", std::string(arn)}});
}

absl::Status Detach(Api& api, const std::string& role, std::string_view arn) {
  return api.Remove("DetachRolePolicy", {{"RoleName", role}, {"PolicyArn", std::string(arn)}});
}

JsonView FindInlinePolicy(JsonView policies, std::string_view name) {
  for (const JsonView policy : policies.array()) {
    if (absl::EqualsIgnoreCase(policy["name"].text(), name)) return policy;
  }
  return {};
}

bool Lists(JsonView list, std::string_view text) {
  return std::ranges::any_of(list.array(), [&](JsonView each) { return each.text() == text; });
}

absl::StatusOr<std::optional<observe::Record>> FindParentRole(const Context& context,
                                                              const std::string& name,
                                                              sdk::Observation& seen) {
  if (name.empty())
    return absl::InvalidArgumentError("no role is named; set spec.forProvider.role");
  observe::Reader& reader = context.resource.reader;
  ASSIGN_OR_RETURN(auto role, reader.Find(RoleDetails(), {}, {.name = name}));
  if (!role) {
    ASSIGN_OR_RETURN(role, reader.FindOther(RoleDetails(), {}, {.name = name}));
  }
  if (!role) {
    seen.obstacle = absl::StrFormat(
        "account %s has no role \"%s\"; create it, or correct spec.forProvider.role",
        context.placeholders.account, name);
    return role;
  }
  sdk::Pins& pins = context.resource.pins;
  if (const std::string pinned = pins.Find("Role", name); !pinned.empty() && pinned != role->id) {
    seen.obstacle = absl::StrFormat("the role that \"%s\" first named has been deleted", name);
    return std::nullopt;
  }
  pins.Set("Role", name, role->id);
  if (!context.resource.manages) {
    RETURN_IF_ERROR(context.CheckVisible(role->name, JsonView(role->fields)["tagsAll"]));
    return role;
  }
  seen.frozen = WhyNotOurs(context, *role);
  if (context.resource.deleting) return role;
  if (!seen.frozen.empty()) return absl::FailedPreconditionError(seen.frozen);
  if (context.rails != nullptr && !context.rails->permissions_boundary.empty()) {
    ASSIGN_OR_RETURN(const std::string boundary, BoundaryOf(reader, *role));
    if (boundary != context.placeholders.Expand(context.rails->permissions_boundary)) {
      return Violation("permissionsBoundary",
                       absl::StrFormat("role \"%s\" lacks the boundary", role->name));
    }
  }
  return role;
}

}  // namespace frugal::iam
