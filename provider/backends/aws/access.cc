#include "provider/backends/aws/access.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "provider/backends/aws/rules/document.h"
#include "provider/base/json_values.h"

namespace frugal::iam {
namespace {

using sdk::Access;
using sdk::Found;

absl::Status AddTrust(const std::string& role, std::string_view document,
                      std::vector<Access>& rows) {
  ASSIGN_OR_RETURN(const json::object trust, ParseDocument(document));
  for (const JsonView statement : JsonView(trust)["Statement"].array()) {
    const bool all_but = statement["NotAction"].present();
    const std::string actions =
        absl::StrCat(all_but ? "all but " : "",
                     absl::StrJoin(Strings(statement[all_but ? "NotAction" : "Action"]), " "));
    const char* const way = statement["Effect"].text() == "Deny" ? "denied" : "trust";
    const std::string condition =
        statement["Condition"] ? CanonicalText(statement["Condition"]) : "";
    for (const std::string_view member : {"Principal", "NotPrincipal"}) {
      std::vector<std::string> principals;
      if (!statement[member].text().empty()) principals.push_back(statement[member].id());
      for (const auto& typed : statement[member].object())
        std::ranges::copy(Strings(typed.value()), std::back_inserter(principals));
      for (const std::string& principal : principals)
        rows.push_back({role, absl::StrCat(member == "Principal" ? "" : "all but ", principal),
                        actions, way, condition});
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Access>> Derive(const std::vector<Found>& found,
                                           sdk::Session& /*session*/) {
  std::vector<Access> rows;
  std::multimap<std::string, std::string> members;  // By group.
  for (const Found& each : found) {
    for (const JsonView group : JsonView(each.seen.fields)["groups"].array())
      members.emplace(group.text(), "user/" + each.candidate.names.front());
  }
  for (const Found& each : found) {
    const std::string_view kind = each.candidate.kind;
    const JsonView fields(each.seen.fields);
    const std::string& name = each.candidate.names.front();
    const std::string holder = absl::StrCat(kind.starts_with("Role")   ? "role/"
                                            : kind.starts_with("User") ? "user/"
                                                                       : "group/",
                                            name);
    if (kind == "Role")
      RETURN_IF_ERROR(Prefix("the trust policy of " + holder,
                             AddTrust(holder, fields["assumeRolePolicy"].text(), rows)));
    if (kind == "RolePolicy")
      rows.push_back({holder, holder, each.candidate.names.back(), "inline"});
    if (!fields["permissionsBoundary"].text().empty())
      rows.push_back({holder, holder, fields["permissionsBoundary"].id(), "boundary"});
    if (kind == "InstanceProfile" && !fields["role"].text().empty())
      rows.push_back({"role/" + fields["role"].id(), "instance-profile/" + name, "sts:AssumeRole",
                      "instance profile"});
    if (!fields["policyArn"]) continue;
    rows.push_back({holder, holder, fields["policyArn"].id(), "attached"});
    if (kind != "GroupPolicyAttachment") continue;
    for (auto [member, end] = members.equal_range(name); member != end; ++member)
      rows.push_back({member->second, member->second, fields["policyArn"].id(), "group", name});
  }
  return rows;
}

}  // namespace

sdk::AccessReport AccessReport() {
  return {{"Role", "RolePolicy", "RolePolicyAttachment", "InstanceProfile", "User",
           "UserPolicyAttachment", "UserGroupMembership", "GroupPolicyAttachment"},
          Derive};
}

}  // namespace frugal::iam
