#include "provider/backends/aws/discovery.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/aws/sources/policies.h"
#include "provider/backends/aws/sources/roles.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

using sdk::Findings;
using sdk::Search;
using sdk::Wanted;

std::string LastSegment(std::string_view arn) {
  return std::string(arn.substr(arn.rfind('/') + 1));
}

absl::Status FindRoles(sdk::Session& /*session*/, observe::Reader& reader, Findings& findings) {
  ASSIGN_OR_RETURN(const std::vector<observe::Record> roles, reader.All(RoleDetails(), {}));
  for (const observe::Record& role : roles) {
    const JsonView fields(role.fields);
    // AWS owns these, and refuses to let anyone else change them.
    if (absl::StrContains(fields["arn"].text(), ":role/aws-service-role/") ||
        absl::StrContains(fields["arn"].text(), ":role/aws-reserved/")) {
      continue;
    }
    findings.candidates.push_back({.kind = "Role",
                                   .names = {role.name},
                                   .external_name = role.name,
                                   .probes = {{"permissionsBoundary", ""}},
                                   .omitted = {"inlinePolicy", "managedPolicyArns"}});
    for (const JsonView policy : fields["inlinePolicy"].array()) {
      const std::string name = policy["name"].id();
      findings.candidates.push_back({"RolePolicy", {role.name, name}, name, {{"role", role.name}}});
    }
    for (const JsonView arn : fields["managedPolicyArns"].array()) {
      findings.candidates.push_back({"RolePolicyAttachment",
                                     {role.name, LastSegment(arn.text())},
                                     absl::StrCat(role.name, "/", arn.text()),
                                     {{"role", role.name}, {"policyArn", arn.text()}}});
    }
  }
  return absl::OkStatus();
}

absl::Status FindPolicies(sdk::Session& /*session*/, observe::Reader& reader, Findings& findings) {
  ASSIGN_OR_RETURN(const std::vector<observe::Record> policies, reader.All(PolicyDocuments(), {}));
  for (const observe::Record& policy : policies) {
    const std::string& arn = policy.name;
    const std::string name = LastSegment(arn);
    const size_t path = arn.find('/');
    findings.candidates.push_back(
        {"Policy", {name}, name, {{"path", arn.substr(path, arn.size() - name.size() - path)}}});
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<Search> Discover(const Wanted& wanted) {
  std::vector<Search> searches;
  if (wanted.Has("Policy")) searches.push_back({"policies", "the account", FindPolicies});
  if (wanted.Has("Role") || wanted.Has("RolePolicy") || wanted.Has("RolePolicyAttachment")) {
    searches.push_back({"roles", "the account", FindRoles});
  }
  return searches;
}

}  // namespace frugal::iam
