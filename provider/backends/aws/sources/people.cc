#include "provider/backends/aws/sources/people.h"

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "provider/base/status.h"

namespace frugal::iam {
namespace {

observe::Record RecordOf(std::string_view noun, JsonView entity) {
  observe::Record record{
      .id = entity[absl::StrCat(noun, "Id")].id(),
      .name = entity[absl::StrCat(noun, "Name")].id(),
      .fields = {{"arn", entity["Arn"].text()}, {"path", entity["Path"].text()}}};
  record.fields["managedPolicyArns"] = SortedTexts(entity["AttachedManagedPolicies"], "PolicyArn");
  record.fields["inlinePolicyNames"] =
      SortedTexts(entity[absl::StrCat(noun, "PolicyList")], "PolicyName");
  return record;
}

absl::Status AddPolicies(Api& api, std::string_view noun, const std::string& name,
                         json::object& entity) {
  const Form form = {{absl::StrCat(noun, "Name"), name}};
  ASSIGN_OR_RETURN(
      entity["AttachedManagedPolicies"],
      api.ReadAll(absl::StrCat("ListAttached", noun, "Policies"), form, "AttachedPolicies"));
  ASSIGN_OR_RETURN(const json::array names,
                   api.ReadAll(absl::StrCat("List", noun, "Policies"), form, "PolicyNames"));
  json::array& policies = entity[absl::StrCat(noun, "PolicyList")].emplace_array();
  for (const json::value& policy : names) policies.push_back(json::object{{"PolicyName", policy}});
  return absl::OkStatus();
}

class Users : public AccountSource {
 public:
  Users() : AccountSource("iam_user_guards", 1, {}) {}
  using AccountSource::AccountSource;

 protected:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& name) const override {
    return FetchOne(api, "GetUser", {{"UserName", name}}, "User");
  }

  observe::Record Digest(JsonView user) const override {
    observe::Record record = RecordOf("User", user);
    record.fields["permissionsBoundary"] =
        user["PermissionsBoundary"]["PermissionsBoundaryArn"].Copy();
    record.fields["tagsAll"] = TagsOf(user["Tags"]);
    record.fields["groups"] = SortedTexts(user["GroupList"]);
    return record;
  }
};

class UsersInFull : public Users {
 public:
  UsersInFull()
      : Users("iam_user_details", 4, {"GetAccountAuthorizationDetails", "User", "UserDetailList"}) {
  }

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& name) const override {
    ASSIGN_OR_RETURN(std::optional<json::object> user, Users::Fetch(api, name));
    if (!user) return user;
    const Form form = {{"UserName", name}};
    RETURN_IF_ERROR(AddPolicies(api, "User", name, *user));
    ASSIGN_OR_RETURN(const json::value groups, api.ReadAll("ListGroupsForUser", form, "Groups"));
    (*user)["GroupList"] = SortedTexts(groups, "GroupName");
    return user;
  }
};

class Groups : public AccountSource {
 public:
  Groups()
      : AccountSource("iam_group_details", 3,
                      {"GetAccountAuthorizationDetails", "Group", "GroupDetailList"}) {}

 private:
  absl::StatusOr<std::optional<json::object>> Fetch(Api& api,
                                                    const std::string& name) const override {
    ASSIGN_OR_RETURN(std::optional<json::object> group,
                     FetchOne(api, "GetGroup", {{"GroupName", name}, {"MaxItems", "1"}}, "Group"));
    if (!group) return group;
    RETURN_IF_ERROR(AddPolicies(api, "Group", name, *group));
    return group;
  }

  observe::Record Digest(JsonView group) const override {
    observe::Record record = RecordOf("Group", group);
    record.fields["createDate"] = FormatTimestamp(ParseTimestamp(group["CreateDate"].text()));
    return record;
  }
};

}  // namespace

const AccountSource& UserDetails() { return The<UsersInFull>(); }
const AccountSource& UserGuards() { return The<Users>(); }
const AccountSource& GroupDetails() { return The<Groups>(); }

}  // namespace frugal::iam
