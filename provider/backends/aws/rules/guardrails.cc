#include "provider/backends/aws/rules/guardrails.h"

#include <algorithm>
#include <array>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/backends/aws/rules/document.h"
#include "provider/backends/aws/rules/principals.h"
#include "provider/backends/aws/rules/templates.h"
#include "provider/base/status.h"
#include "provider/base/text.h"

namespace frugal::iam {
namespace {

absl::StatusOr<std::vector<Pattern>> ParsePatterns(JsonView spec, std::string_view rule) {
  std::vector<Pattern> patterns;
  for (const JsonView text : spec[rule].array()) {
    absl::StatusOr<Pattern> pattern = Pattern::Parse(text.text());
    absl::Status status = pattern.status();
    status.Update(CheckNothingVanished(absl::StripAsciiWhitespace(text.text())));
    if (rule.starts_with("allowed")) status.Update(CheckNamespacePattern(text.text()));
    RETURN_IF_ERROR(Prefix(absl::StrCat("spec.guardrails.", rule), status));
    patterns.push_back(*std::move(pattern));
  }
  return patterns;
}

absl::StatusOr<std::string> ParseTemplate(JsonView value, std::string_view rule) {
  std::string text(absl::StripAsciiWhitespace(value.text()));
  absl::Status status = CheckNothingVanished(text);
  if (value && text.empty() && rule == "defaultTags") status = Vanished("a value is empty");
  if (rule == "path" && absl::StrContains(text, "//")) status = Vanished("a part of it is empty");
  if (rule.ends_with("Template") && !text.empty() && !absl::StrContains(text, '{'))
    status = Vanished("it has no placeholder, such as ${name}");
  RETURN_IF_ERROR(Prefix(absl::StrCat("spec.guardrails.", rule), status));
  if (!absl::StrContains(Placeholders().Expand(text), '{')) return text;
  return absl::InvalidArgumentError(absl::StrFormat(
      "spec.guardrails.%s has an unknown placeholder; use ${namespace}, ${name}, ${cluster}, "
      "${account}, ${partition} or ${region}",
      rule));
}

bool AnyCovers(const std::vector<Pattern>& patterns, std::string_view glob,
               const Placeholders& placeholders) {
  return std::ranges::any_of(
      patterns, [&](const Pattern& pattern) { return pattern.Covers(glob, placeholders); });
}

// Everything that a resource can stand for. Its user may choose what a policy variable holds, and
// IAM completes a short ARN with wildcards.
std::string Reach(std::string_view resource) {
  static const LazyRE2 kVariable = {R"((?s)\$\{.*\})"};
  std::string glob(absl::StripAsciiWhitespace(resource));
  RE2::Replace(&glob, *kVariable, "*");
  if (std::ranges::count(glob, ':') < 5 || glob.ends_with(':')) glob += '*';
  return glob;
}

// Calls `check` with each Allow statement and its name.
absl::Status ForEachAllow(const json::object& document,
                          absl::FunctionRef<absl::Status(JsonView, const std::string&)> check) {
  int number = 0;
  for (const JsonView statement : JsonView(document)["Statement"].array()) {
    std::string name = absl::StrCat("statement ", ++number);
    if (statement["Sid"]) absl::StrAppend(&name, " (", statement["Sid"].text(), ")");
    if (statement["Effect"].text() != "Deny") RETURN_IF_ERROR(check(statement, name));
  }
  return absl::OkStatus();
}

// Pod Identity needs session tags, and sets only its own.
bool CanChooseSessionTags(JsonView statement) {
  static const auto& tagging = *new Pattern(*Pattern::Parse("sts:TagSession"));
  const json::object pod_identity = {{"Service", json::array{"pods.eks.amazonaws.com"}}};
  return statement["Principal"].object() != pod_identity &&
         (statement["NotAction"] ||
          std::ranges::any_of(statement["Action"].array(), [](JsonView action) {
            return tagging.Overlaps(absl::StripAsciiWhitespace(action.text()), {});
          }));
}

constexpr std::array<std::string_view, 4> kUsualKinds = {"Role", "Policy", "RolePolicy",
                                                         "RolePolicyAttachment"};

}  // namespace

bool IsCovered(std::string_view kind) {
  return kind == "InstanceProfile" || absl::c_linear_search(kUsualKinds, kind);
}

absl::Status Violation(std::string_view rule, std::string_view what) {
  return absl::FailedPreconditionError(
      absl::StrFormat("%s, which breaks the guardrail %s; change the object, or ask whoever owns "
                      "its ProviderConfig",
                      what, rule));
}

absl::StatusOr<Guardrails> Guardrails::Parse(JsonView spec) {
  Guardrails rails;
  for (const auto& [rule, patterns] :
       {std::pair("allowedActions", &rails.allowed_actions),
        std::pair("forbiddenResources", &rails.forbidden_resources),
        std::pair("allowedManagedPolicies", &rails.allowed_managed_policies),
        std::pair("allowedTrustPrincipals", &rails.allowed_trust_principals)}) {
    ASSIGN_OR_RETURN(*patterns, ParsePatterns(spec, rule));
  }
  for (const auto& [rule, text] : {std::pair("permissionsBoundary", &rails.permissions_boundary),
                                   std::pair("roleNameTemplate", &rails.role_name_template),
                                   std::pair("policyNameTemplate", &rails.policy_name_template),
                                   std::pair("path", &rails.path)}) {
    ASSIGN_OR_RETURN(*text, ParseTemplate(spec[rule], rule));
  }
  if (rails.path.empty()) rails.path = "/";
  for (const JsonView arn : spec["defaultManagedPolicyArns"].array()) {
    ASSIGN_OR_RETURN(rails.default_managed_policy_arns.emplace_back(),
                     ParseTemplate(arn, "defaultManagedPolicyArns"));
  }
  for (const auto& tag : spec["defaultTags"].object()) {
    ASSIGN_OR_RETURN(rails.default_tags[tag.key()], ParseTemplate(tag.value(), "defaultTags"));
  }
  rails.default_trust_policy = TrimDocument(spec["defaultTrustPolicy"].text());
  if (!rails.default_trust_policy.empty()) {
    RETURN_IF_ERROR(Prefix("spec.guardrails.defaultTrustPolicy",
                           ParseDocument(rails.default_trust_policy).status()));
  }
  rails.max_roles_per_namespace = spec["maxRolesPerNamespace"].integer();
  rails.allow_session_tags = spec["allowSessionTags"].flag();
  if (!spec["allowedKinds"]) rails.allowed_kinds.assign(kUsualKinds.begin(), kUsualKinds.end());
  for (const JsonView kind : spec["allowedKinds"].array()) rails.allowed_kinds.push_back(kind.id());
  return rails;
}

absl::Status Guardrails::CheckPermissions(const json::object& document,
                                          const Placeholders& placeholders) const {
  return ForEachAllow(document, [&](JsonView statement, const std::string& name) {
    if (statement["NotAction"] && !AnyCovers(allowed_actions, "*", placeholders)) {
      return Violation("allowedActions", name + " allows every action outside its NotAction");
    }
    for (const JsonView action : statement["Action"].array()) {
      if (AnyCovers(allowed_actions, action.text(), placeholders)) continue;
      return Violation("allowedActions", absl::StrCat(name, " allows the action ", action.text()));
    }
    if (statement["NotResource"] && !forbidden_resources.empty()) {
      return Violation("forbiddenResources",
                       name + " reaches every resource outside its NotResource");
    }
    for (const JsonView resource : statement["Resource"].array()) {
      const std::string reach = Reach(resource.text());
      for (const Pattern& forbidden : forbidden_resources) {
        if (!forbidden.Overlaps(reach, placeholders)) continue;
        return Violation("forbiddenResources",
                         absl::StrFormat("%s has the resource %s, and so can reach %s", name,
                                         resource.text(), forbidden.text()));
      }
    }
    return absl::OkStatus();
  });
}

absl::Status Guardrails::CheckTrust(const json::object& document,
                                    const Placeholders& placeholders) const {
  constexpr std::string_view kRule = "allowedTrustPrincipals";
  return ForEachAllow(document, [&](JsonView statement, const std::string& name) {
    if (statement["NotPrincipal"]) {
      return Violation(kRule, name + " trusts everyone outside its NotPrincipal");
    }
    for (const auto& type : statement["Principal"].object()) {
      for (const JsonView principal : JsonView(type.value()).array()) {
        const bool allowed =
            std::ranges::any_of(allowed_trust_principals, [&](const Pattern& each) {
              return Admits(each, type.key(), principal.text(), placeholders);
            });
        if (!allowed) return Violation(kRule, absl::StrCat(name, " trusts ", principal.text()));
      }
    }
    if (!allow_session_tags && CanChooseSessionTags(statement)) {
      return Violation(
          "allowSessionTags",
          name + " allows sts:TagSession, by which a session overrides the role's tags");
    }
    return absl::OkStatus();
  });
}

absl::Status Guardrails::CheckKind(std::string_view kind) const {
  if (!IsCovered(kind)) {
    return absl::FailedPreconditionError(absl::StrCat("guardrails cannot bound what ",
                                                      WithArticle(kind),
                                                      " does; use a ProviderConfig without them"));
  }
  if (absl::c_linear_search(allowed_kinds, kind)) return absl::OkStatus();
  return Violation("allowedKinds", absl::StrCat("it is ", WithArticle(kind)));
}

bool Guardrails::IsDefaultPolicy(std::string_view arn, const Placeholders& placeholders) const {
  return std::ranges::any_of(DefaultPolicies(placeholders), [&](const std::string& each) {
    return absl::EqualsIgnoreCase(each, arn);
  });
}

bool Guardrails::AllowsManagedPolicy(std::string_view arn, const Placeholders& placeholders) const {
  return AnyCovers(allowed_managed_policies, arn, placeholders) ||
         IsDefaultPolicy(arn, placeholders);
}

absl::Status Guardrails::CheckPolicyArn(std::string_view arn,
                                        const Placeholders& placeholders) const {
  const auto is = [&](const std::string& own) {
    return absl::EqualsIgnoreCase(placeholders.Expand(own), arn);
  };
  const bool boundary = is(permissions_boundary);
  if (!boundary && std::ranges::none_of(default_managed_policy_arns, is)) return absl::OkStatus();
  return Violation(boundary ? "permissionsBoundary" : "defaultManagedPolicyArns",
                   absl::StrCat("it would write ", arn));
}

std::vector<std::string> Guardrails::DefaultPolicies(const Placeholders& placeholders) const {
  std::vector<std::string> arns;
  for (const std::string& arn : default_managed_policy_arns)
    arns.push_back(placeholders.Expand(arn));
  return arns;
}

}  // namespace frugal::iam
