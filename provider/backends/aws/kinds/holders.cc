#include "provider/backends/aws/kinds/holders.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/backends/aws/rules/ownership.h"
#include "provider/backends/aws/sources/people.h"
#include "provider/backends/aws/sources/roles.h"

namespace frugal::iam {
namespace {

// Empty if the object may change it.
std::string WhyNotOurs(const Context& context, std::string_view field,
                       const observe::Record& holder) {
  const JsonView tags = JsonView(holder.fields)["tagsAll"];
  if (IsInNamespace(tags, context.placeholders)) return "";
  // An Inventory looks after every namespace, where no guardrails keep them apart.
  if (context.resource.sweeping && context.rails == nullptr &&
      !IsInOtherCluster(tags, context.placeholders))
    return "";
  if (OwnerOf(tags, context.placeholders) != Owner::kNobody) {
    return absl::StrFormat(
        "%1$s \"%2$s\" is tagged as belonging to %3$s; name a %1$s of this namespace", field,
        holder.name, DescribeOwner(tags));
  }
  if (context.rails == nullptr) return "";
  return absl::StrFormat(
      "role \"%s\" has no ownership tags, and under guardrails only this namespace's roles can be "
      "changed; name one of those",
      holder.name);
}

// A role gets nothing until it has all that the config holds it in check with.
absl::Status CheckRestraints(const Context& context, const observe::Record& role) {
  const Guardrails& rails = *context.rails;
  if (!rails.permissions_boundary.empty()) {
    ASSIGN_OR_RETURN(const std::string boundary,
                     BoundaryOf(context.resource.reader, RoleGuards(), role));
    if (!absl::EqualsIgnoreCase(boundary,
                                context.placeholders.Expand(rails.permissions_boundary))) {
      return Violation("permissionsBoundary",
                       absl::StrFormat("role \"%s\" lacks the boundary", role.name));
    }
  }
  for (const std::string& arn : rails.DefaultPolicies(context.placeholders)) {
    if (Lists(JsonView(role.fields)["managedPolicyArns"], arn)) continue;
    return Violation(
        "defaultManagedPolicyArns",
        absl::StrFormat("role \"%s\" lacks %s until its Role may update it", role.name, arn));
  }
  return absl::OkStatus();
}

}  // namespace

Holders Roles() { return {"Role", "role", RoleDetails(), RoleGuards()}; }
Holders Users() { return {"User", "user", UserDetails(), UserGuards()}; }
Holders Groups() { return {"Group", "group", GroupDetails(), GroupDetails()}; }

absl::Status PutInlinePolicy(Api& api, const std::string& role, std::string_view name,
                             std::string_view document) {
  return api.Write("PutRolePolicy", {{"RoleName", role},
                                     {"PolicyName", std::string(name)},
                                     {"PolicyDocument", std::string(TrimDocument(document))}});
}

absl::Status DeleteInlinePolicy(Api& api, const std::string& role, std::string_view name) {
  return api.Remove("DeleteRolePolicy", {{"RoleName", role}, {"PolicyName", std::string(name)}});
}

absl::Status Holders::Attach(Api& api, const std::string& name, std::string_view arn) const {
  return api.Write(absl::StrCat("Attach", noun, "Policy"),
                   {{absl::StrCat(noun, "Name"), name}, {"PolicyArn", std::string(arn)}});
}

absl::Status Holders::Detach(Api& api, const std::string& name, std::string_view arn) const {
  return api.Remove(absl::StrCat("Detach", noun, "Policy"),
                    {{absl::StrCat(noun, "Name"), name}, {"PolicyArn", std::string(arn)}});
}

JsonView FindInlinePolicy(JsonView policies, std::string_view name) {
  for (const JsonView policy : policies.array()) {
    if (absl::EqualsIgnoreCase(policy["name"].text(), name)) return policy;
  }
  return {};
}

bool Lists(JsonView list, std::string_view text) {
  return std::ranges::any_of(
      list.array(), [&](JsonView each) { return absl::EqualsIgnoreCase(each.text(), text); });
}

absl::StatusOr<std::optional<observe::Record>> Holders::FindParent(const Context& context,
                                                                   const std::string& name,
                                                                   sdk::Observation& seen) const {
  if (name.empty())
    return absl::InvalidArgumentError(
        absl::StrFormat("no %1$s is named; set spec.forProvider.%1$s", field));
  observe::Reader& reader = context.resource.reader;
  ASSIGN_OR_RETURN(auto holder, reader.Find(details, {}, {.name = name}));
  if (!holder) {
    ASSIGN_OR_RETURN(holder, reader.FindOther(details, {}, {.name = name}));
  }
  if (!holder) {
    seen.obstacle = absl::StrFormat(
        "account %1$s has no %2$s \"%3$s\"; create it, or correct spec.forProvider.%2$s",
        context.placeholders.account, field, name);
    return holder;
  }
  sdk::Pins& pins = context.resource.pins;
  if (const std::string pinned = pins.Find(noun, name); !pinned.empty() && pinned != holder->id) {
    seen.obstacle = absl::StrFormat("the %s that \"%s\" first named has been deleted", field, name);
    return std::nullopt;
  }
  pins.Set(noun, name, holder->id);
  if (!context.resource.manages) {
    RETURN_IF_ERROR(context.CheckVisible(holder->name, JsonView(holder->fields)["tagsAll"]));
    if (context.resource.sweeping) seen.foreign = WhyNotOurs(context, field, *holder);
    return holder;
  }
  seen.frozen = WhyNotOurs(context, field, *holder);
  if (context.resource.deleting) return holder;
  if (!seen.frozen.empty()) return absl::FailedPreconditionError(seen.frozen);
  if (context.rails != nullptr) RETURN_IF_ERROR(CheckRestraints(context, *holder));
  return holder;
}

}  // namespace frugal::iam
