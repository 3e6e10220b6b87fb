#include "provider/backends/aws/sources/roles.h"

#include <map>

#include "absl/strings/numbers.h"
#include "provider/backends/aws/rules/document.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

// GetRole, and a role with one inline policy besides.
constexpr int kCallsForDetails = 4;

class RoleListing : public AccountSource {
 public:
  using AccountSource::AccountSource;

 protected:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& name) const override {
    return FetchOne(api, "GetRole", {{"RoleName", name}}, "Role");
  }
  observe::Record Digest(JsonView role) const override {
    observe::Record record{.id = role["RoleId"].id(), .name = role["RoleName"].id()};
    if (const JsonView arn = role["PermissionsBoundary"]["PermissionsBoundaryArn"]) {
      record.fields["permissionsBoundary"] = arn.text();
    }
    if (role["Tags"].is_array()) record.fields["tagsAll"] = TagsOf(role["Tags"]);
    return record;
  }
};

class Summaries : public RoleListing {
 public:
  Summaries() : RoleListing("iam_role_summaries", 1, {.action = "ListRoles", .list = "Roles"}) {}

 private:
  observe::Record Digest(JsonView role) const override {
    observe::Record record{
        .id = role["RoleId"].id(),
        .name = role["RoleName"].id(),
        .fields = {{"path", role["Path"].text()},
                   {"createDate", FormatTimestamp(ParseTimestamp(role["CreateDate"].text()))}}};
    if (const std::string_view text = role["Description"].text(); !text.empty()) {
      record.fields["description"] = text;
    }
    if (int64_t seconds = 0; absl::SimpleAtoi(role["MaxSessionDuration"].text(), &seconds)) {
      record.fields["maxSessionDuration"] = seconds;
    }
    return record;
  }
};

class Details : public RoleListing {
 public:
  Details()
      : RoleListing("iam_role_details", kCallsForDetails,
                    {"GetAccountAuthorizationDetails", "Role", "RoleDetailList"}) {}

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& name) const override {
    ASSIGN_OR_RETURN(std::optional<json::object> role, RoleListing::Fetch(api, name));
    if (!role) return role;
    RETURN_IF_ERROR(AddPolicies(api, name, *role));
    return role;
  }

  static absl::Status AddPolicies(Api& api, const std::string& name, json::object& role) {
    const Form form = {{"RoleName", name}};
    ASSIGN_OR_RETURN(role["AttachedManagedPolicies"],
                     api.ReadAll("ListAttachedRolePolicies", form, "AttachedPolicies"));
    ASSIGN_OR_RETURN(const json::array names, api.ReadAll("ListRolePolicies", form, "PolicyNames"));
    json::array& policies = role["RolePolicyList"].emplace_array();
    for (const JsonView policy_name : names) {
      ASSIGN_OR_RETURN(std::optional<json::object> policy,
                       api.Find("GetRolePolicy", {form[0], {"PolicyName", policy_name.id()}}));
      if (policy) policies.push_back(*std::move(policy));
    }
    return absl::OkStatus();
  }

  observe::Record Digest(JsonView role) const override {
    observe::Record record = RoleListing::Digest(role);
    json::object& fields = record.fields;
    fields["arn"] = role["Arn"].text();
    fields["assumeRolePolicy"] = NormalizeDocument(role["AssumeRolePolicyDocument"].text());

    std::map<std::string_view, std::string> documents;
    for (const JsonView policy : role["RolePolicyList"].array()) {
      documents[policy["PolicyName"].text()] = NormalizeDocument(policy["PolicyDocument"].text());
    }
    json::array policies;
    for (const auto& [name, text] : documents) {
      policies.push_back(json::object{{"name", name}, {"policy", text}});
    }
    if (!policies.empty()) fields["inlinePolicy"] = std::move(policies);

    json::array arns = SortedTexts(role["AttachedManagedPolicies"], "PolicyArn");
    if (!arns.empty()) fields["managedPolicyArns"] = std::move(arns);
    return record;
  }
};

}  // namespace

const AccountSource& RoleSummaries() { return The<Summaries>(); }

const AccountSource& RoleDetails() { return The<Details>(); }

const AccountSource& RoleGuards() {
  static const AccountSource& source = *new RoleListing("iam_role_guards", 1, {});
  return source;
}

json::object JoinRole(const observe::Record& summary, const observe::Record& details) {
  json::object fields = details.fields;
  fields.insert(summary.fields.begin(), summary.fields.end());
  fields["uniqueId"] = details.id;
  for (const std::string_view absent :
       {"description", "permissionsBoundary", "inlinePolicy", "managedPolicyArns"}) {
    fields.emplace(absent, nullptr);
  }
  return fields;
}

absl::StatusOr<std::string> BoundaryOf(observe::Reader& reader, const AccountSource& guards,
                                       const observe::Record& details) {
  if (const JsonView listed = JsonView(details.fields)["permissionsBoundary"]) return listed.id();
  ASSIGN_OR_RETURN(const auto role, reader.Find(guards, {}, {.name = details.name}));
  return role ? JsonView(role->fields)["permissionsBoundary"].id() : "";
}

}  // namespace frugal::iam
