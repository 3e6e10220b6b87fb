#include "provider/backends/aws/kinds/role_policies.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "provider/backends/aws/kinds/holders.h"

namespace frugal::iam {
namespace {

// In the memo: the defaults that were attached, so that one which the config drops is detached.
constexpr std::string_view kDefaults = "defaultPolicies";

json::array Defaults(const Context& context) {
  if (context.rails == nullptr) return {};
  const std::vector<std::string> arns = context.rails->DefaultPolicies(context.placeholders);
  return json::array(arns.begin(), arns.end());
}

JsonView Declared(const Context& context, std::string_view field) {
  return JsonView(context.resource.parameters)[field];
}

absl::Status UpdateInlinePolicies(const Context& context, const observe::Record& role,
                                  JsonView wanted) {
  const JsonView present = JsonView(role.fields)["inlinePolicy"];
  for (const JsonView policy : present.array()) {
    if (FindInlinePolicy(wanted, policy["name"].text())) continue;
    RETURN_IF_ERROR(DeleteInlinePolicy(context.api, role.name, policy["name"].text()));
  }
  for (const JsonView policy : wanted.array()) {
    const JsonView old = FindInlinePolicy(present, policy["name"].text());
    if (SameDocument(policy["policy"].text(), old["policy"].text(),
                     context.placeholders.partition)) {
      continue;
    }
    RETURN_IF_ERROR(PutInlinePolicy(context.api, role.name, (old ? old : policy)["name"].text(),
                                    policy["policy"].text()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckRolePolicies(const Context& context) {
  std::set<std::string> names;
  std::string together;
  for (const JsonView policy : Declared(context, "inlinePolicy").array()) {
    const std::string field = absl::StrCat("inlinePolicy ", policy["name"].text());
    if (!names.insert(absl::AsciiStrToLower(policy["name"].text())).second) {
      return absl::InvalidArgumentError(field + " is listed twice; give each its own name");
    }
    RETURN_IF_ERROR(context.CheckPermissions(field, policy["policy"].text(), kLongestDocument));
    absl::StrAppend(&together, policy["policy"].text());
  }
  RETURN_IF_ERROR(Prefix("inlinePolicy", CheckLength(together, kLongestInlinePolicies)));
  for (const JsonView arn : Declared(context, "managedPolicyArns").array()) {
    RETURN_IF_ERROR(context.CheckManagedPolicy(arn.id()));
  }
  return absl::OkStatus();
}

void ObserveDefaultPolicies(const Context& context, sdk::Observation& seen) {
  json::object& memo = context.resource.memo;
  const json::value defaults = Defaults(context);
  const json::value attached = seen.fields["managedPolicyArns"];
  json::array remembered = defaults.as_array();
  json::array own;
  for (const json::value& arn : JsonView(attached).array()) {
    const std::string_view text = arn.as_string();
    if (Lists(Declared(context, "managedPolicyArns"), text)) {
      own.push_back(arn);
    } else if (!Lists(defaults, text)) {
      own.push_back(arn);
      if (!Lists(JsonView(memo)[kDefaults], text)) continue;
      remembered.push_back(arn);
      seen.hidden_differences.push_back({"defaultManagedPolicyArns", arn, nullptr});
    }
  }
  seen.fields["managedPolicyArns"] = own.empty() ? json::value() : json::value(std::move(own));
  if (!context.resource.manages) return;
  for (const json::value& arn : defaults.as_array()) {
    if (Lists(attached, arn.as_string())) continue;
    seen.hidden_differences.push_back({"defaultManagedPolicyArns", nullptr, arn});
  }
  memo.erase(kDefaults);
  if (!remembered.empty()) memo[kDefaults] = std::move(remembered);
}

absl::Status AttachDefaultPolicies(const Context& context, const std::string& role) {
  for (const JsonView arn : Defaults(context))
    RETURN_IF_ERROR(Roles().Attach(context.api, role, arn.text()));
  return absl::OkStatus();
}

absl::Status UpdateRolePolicies(const Context& context, const observe::Record& role,
                                const sdk::Changes& changes) {
  const JsonView attached = JsonView(role.fields)["managedPolicyArns"];
  const JsonView declared = JsonView(changes)["managedPolicyArns"];
  json::value wanted = Defaults(context);
  for (const json::value& arn : declared.array()) wanted.as_array().push_back(arn);
  // Detaching comes first, since a role takes only so many.
  for (const JsonView arn : attached.array()) {
    const bool was_default = Lists(JsonView(context.resource.memo)[kDefaults], arn.text());
    if (Lists(wanted, arn.text()) || !(declared || was_default)) continue;
    RETURN_IF_ERROR(Roles().Detach(context.api, role.name, arn.text()));
  }
  for (const JsonView arn : wanted.as_array()) {
    if (!Lists(attached, arn.text()))
      RETURN_IF_ERROR(Roles().Attach(context.api, role.name, arn.text()));
  }
  const JsonView policies = JsonView(changes)["inlinePolicy"];
  return policies ? UpdateInlinePolicies(context, role, policies) : absl::OkStatus();
}

absl::Status ClearRole(const Context& context, const observe::Record& role) {
  Api& api = context.api;
  const json::array& policies = JsonView(role.fields)["inlinePolicy"].array();
  const json::array& arns = JsonView(role.fields)["managedPolicyArns"].array();
  const json::value defaults = Defaults(context);
  std::vector<std::string> others;
  for (const JsonView policy : policies) {
    const std::string_view name = policy["name"].text();
    if (!FindInlinePolicy(Declared(context, "inlinePolicy"), name) &&
        !api.ledger().IsManaged(role.id, name)) {
      others.push_back(absl::StrCat("inline policy ", name));
    }
  }
  for (const JsonView arn : arns) {
    if (!Lists(Declared(context, "managedPolicyArns"), arn.text()) &&
        !Lists(JsonView(context.resource.memo)[kDefaults], arn.text()) &&
        !Lists(defaults, arn.text()) && !api.ledger().IsManaged(role.id, arn.text())) {
      others.push_back(absl::StrCat("managed policy ", arn.text()));
    }
  }
  std::vector<std::string> blockers;
  if (!others.empty() && !Declared(context, "forceDetachPolicies").flag()) {
    blockers.push_back(absl::StrCat("the role has ", absl::StrJoin(others, ", "),
                                    ", which this provider did not attach; remove that, or set "
                                    "forceDetachPolicies"));
  }
  ASSIGN_OR_RETURN(
      const json::array profiles,
      api.ReadAll("ListInstanceProfilesForRole", {{"RoleName", role.name}}, "InstanceProfiles"));
  for (const JsonView profile : profiles) {
    blockers.push_back(absl::StrCat("the role is in instance profile ",
                                    profile["InstanceProfileName"].text(),
                                    "; take it out once no instance needs it"));
  }
  if (!blockers.empty()) return absl::FailedPreconditionError(absl::StrJoin(blockers, ". Also, "));

  for (const JsonView policy : policies) {
    RETURN_IF_ERROR(DeleteInlinePolicy(api, role.name, policy["name"].text()));
    api.ledger().SetManaged(role.id, policy["name"].text(), false);
  }
  // A default may be a Deny that holds the others in check, so it goes last.
  std::vector<JsonView> ordered(arns.begin(), arns.end());
  std::ranges::stable_partition(ordered,
                                [&](JsonView arn) { return !Lists(defaults, arn.text()); });
  for (const JsonView arn : ordered) {
    RETURN_IF_ERROR(Roles().Detach(api, role.name, arn.text()));
    api.ledger().SetManaged(role.id, arn.text(), false);
  }
  return absl::OkStatus();
}

}  // namespace frugal::iam
