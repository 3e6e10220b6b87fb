#include "provider/backends/aws/discovery.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/backends/aws/sources/access.h"
#include "provider/backends/aws/sources/people.h"
#include "provider/backends/aws/sources/policies.h"
#include "provider/backends/aws/sources/roles.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

using observe::Record;
using sdk::Findings;
using sdk::Search;
using sdk::Wanted;

std::string LastSegment(std::string_view arn) {
  return std::string(arn.substr(arn.rfind('/') + 1));
}

void AddAttachments(std::string_view kind, std::string_view field, const Record& holder,
                    Findings& findings) {
  for (const JsonView arn : JsonView(holder.fields)["managedPolicyArns"].array()) {
    findings.candidates.push_back({kind,
                                   {holder.name, LastSegment(arn.text())},
                                   absl::StrCat(holder.name, "/", arn.text()),
                                   {{field, holder.name}, {"policyArn", arn.text()}}});
  }
}

void AddRole(const Wanted& wanted, const Record& role, Findings& findings) {
  const JsonView fields(role.fields);
  if (absl::StrContains(fields["arn"].text(), ":role/aws-reserved/")) {
    findings.skipped.emplace_back("left out roles that IAM Identity Center owns", role.name);
    return;
  }
  if (absl::StrContains(fields["arn"].text(), ":role/aws-service-role/")) {
    if (wanted.Names("ServiceLinkedRole")) {
      findings.candidates.push_back({"ServiceLinkedRole", {role.name}, fields["arn"].id()});
    } else {
      findings.skipped.emplace_back(
          "left out service-linked roles, which AWS mostly makes by itself; ask with --kind "
          "ServiceLinkedRole",
          role.name);
    }
    return;
  }
  findings.candidates.push_back({.kind = "Role",
                                 .names = {role.name},
                                 .external_name = role.name,
                                 .probes = {{"permissionsBoundary", ""}},
                                 .omitted = {"inlinePolicy", "managedPolicyArns"}});
  for (const JsonView policy : fields["inlinePolicy"].array()) {
    const std::string name = policy["name"].id();
    // Its name alone does not tell it from another role's.
    findings.candidates.push_back(
        {.kind = "RolePolicy",
         .names = {role.name, name},
         .external_name = wanted.singly ? absl::StrCat(role.name, ":", name) : name,
         .parameters = {{"role", role.name}},
         .id = absl::StrCat(role.id, ":", absl::AsciiStrToLower(name))});
  }
  AddAttachments("RolePolicyAttachment", "role", role, findings);
}

void AddPolicy(const Wanted& /*wanted*/, const Record& policy, Findings& findings) {
  const std::string& arn = policy.name;
  const std::string name = LastSegment(arn);
  const size_t path = arn.find('/');
  findings.candidates.push_back(
      {"Policy", {name}, name, {{"path", arn.substr(path, arn.size() - name.size() - path)}}});
}

void NoteInlinePolicies(const Record& holder, Findings& findings) {
  for (const JsonView policy : JsonView(holder.fields)["inlinePolicyNames"].array()) {
    findings.skipped.emplace_back(
        "left out inline policies of users and groups, which no kind manages",
        absl::StrCat(holder.name, "/", policy.text()));
  }
}

void AddUser(const Wanted& wanted, const Record& user, Findings& findings) {
  findings.candidates.push_back({"User", {user.name}, user.name});
  AddAttachments("UserPolicyAttachment", "user", user, findings);
  NoteInlinePolicies(user, findings);
  std::string name = user.name;
  for (const JsonView group : JsonView(user.fields)["groups"].array()) {
    if (wanted.singly) {
      findings.candidates.push_back({"UserGroupMembership",
                                     {user.name, group.id()},
                                     absl::StrCat(user.name, "/", group.text()),
                                     {{"user", user.name}}});
    } else {
      absl::StrAppend(&name, "/", group.text());
    }
  }
  if (name != user.name)
    findings.candidates.push_back(
        {"UserGroupMembership", {user.name}, name, {{"user", user.name}}});
}

void AddGroup(const Wanted& /*wanted*/, const Record& group, Findings& findings) {
  findings.candidates.push_back({"Group", {group.name}, group.name});
  AddAttachments("GroupPolicyAttachment", "group", group, findings);
  NoteInlinePolicies(group, findings);
}

void AddProfile(const Wanted& /*wanted*/, const Record& profile, Findings& findings) {
  findings.candidates.push_back({"InstanceProfile", {profile.name}, profile.name});
}

absl::Status FindIssuers(sdk::Session& session, observe::Reader& /*reader*/, Findings& findings) {
  ASSIGN_OR_RETURN(const json::array providers,
                   static_cast<Api&>(session).ReadAll("ListOpenIDConnectProviders", {},
                                                      "OpenIDConnectProviderList"));
  for (const JsonView provider : providers) {
    const std::string arn = provider["Arn"].id();
    findings.candidates.push_back({"OpenIDConnectProvider", {arn.substr(arn.find('/') + 1)}, arn});
    findings.candidates.back().home = "issuers";
  }
  return absl::OkStatus();
}

struct Listing {
  std::string_view what;
  const AccountSource& source;
  void (*add)(const Wanted&, const Record&, Findings&);
  std::vector<std::string_view> kinds;
};

}  // namespace

std::vector<Search> Discover(const Wanted& wanted) {
  std::vector<Search> searches;
  for (const Listing& listing : std::initializer_list<Listing>{
           {"policies", PolicyDocuments(), AddPolicy, {"Policy"}},
           {"roles",
            RoleDetails(),
            AddRole,
            {"Role", "RolePolicy", "RolePolicyAttachment", "ServiceLinkedRole"}},
           {"users",
            UserDetails(),
            AddUser,
            {"User", "UserPolicyAttachment", "UserGroupMembership"}},
           {"groups", GroupDetails(), AddGroup, {"Group", "GroupPolicyAttachment"}},
           {"instance profiles", InstanceProfiles(), AddProfile, {"InstanceProfile"}}}) {
    if (std::ranges::none_of(listing.kinds,
                             [&](std::string_view kind) { return wanted.Has(kind); }))
      continue;
    const auto run = [&wanted, listing](sdk::Session&, observe::Reader& reader,
                                        Findings& findings) -> absl::Status {
      ASSIGN_OR_RETURN(const std::vector<Record> records, reader.All(listing.source, {}));
      for (const Record& record : records) {
        const size_t first = findings.candidates.size();
        listing.add(wanted, record, findings);
        for (sdk::Candidate& made : std::span(findings.candidates).subspan(first))
          made.home = absl::StrCat(listing.what, "/", made.names.front());
      }
      return absl::OkStatus();
    };
    // A credential that was made for roles alone cannot list profiles.
    searches.push_back({listing.what, "the account", run,
                        listing.add == AddProfile && !wanted.Names("InstanceProfile")});
  }
  if (wanted.Has("OpenIDConnectProvider"))
    searches.push_back(
        {"OIDC providers", "the account", FindIssuers, !wanted.Names("OpenIDConnectProvider")});
  return searches;
}

}  // namespace frugal::iam
