#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "apis/iam/v1alpha1/user_group_membership.pb.h"
#include "provider/backends/aws/kinds/holders.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/sources/people.h"

namespace frugal::iam {
namespace {

// In the memo: the groups that were listed, so that the user leaves one that no longer is.
constexpr std::string_view kListed = "groups";

class Membership : public IamExternal<v1alpha1::UserGroupMembership> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(Update({}));
    return identity_;
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override { return Become(wanted_); }
  absl::Status Delete() override { return Become(json::array()); }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    const std::vector<std::string> named = absl::StrSplit(resource_.external_name, '/');
    sdk::Observation seen;
    ASSIGN_OR_RETURN(
        auto user, Users().FindParent(context_, spec_.has_user() ? spec_.user() : named[0], seen));
    if (!user) return seen;
    user_ = *std::move(user);
    if (!resource_.id.empty() && !resource_.id.starts_with(user_.id + "/")) return seen;

    const bool name_applies = named.size() > 1 && absl::EqualsIgnoreCase(named[0], user_.name);
    const json::value first = name_applies
                                  ? json::array(named.begin() + 1, named.end())
                                  : json::array(spec_.groups().begin(), spec_.groups().end());
    const JsonView declared = JsonView(resource_.parameters)["groups"];
    wanted_ = SortedTexts(declared ? declared : JsonView(first));
    // The list may change, so the groups that it began with tell one membership from another.
    identity_ = {resource_.id.empty() ? absl::StrCat(user_.id, absl::AsciiStrToLower(Joined(first)))
                                      : resource_.id,
                 user_.name + Joined(first)};
    seen.natural_key = absl::StrCat(user_.id, absl::AsciiStrToLower(Joined(wanted_)));

    json::array remembered = wanted_.as_array();
    for (const json::value& group : JsonView(user_.fields)["groups"].array()) {
      const bool wanted = Lists(wanted_, group.as_string());
      if (!wanted && !Lists(JsonView(resource_.memo)[kListed], group.as_string())) continue;
      present_.as_array().push_back(group);
      if (!wanted) remembered.push_back(group);
    }
    if (resource_.manages) resource_.memo[kListed] = std::move(remembered);
    if (context_.asks()) RETURN_IF_ERROR(CheckGroups(seen));
    if (present_.as_array().empty()) return seen;
    const bool leaves = std::ranges::any_of(
        present_.as_array(), [&](JsonView group) { return !Lists(wanted_, group.text()); });
    if (!seen.problem.empty() && joinable_.empty() && !leaves)
      seen.accepted["groups"] = seen.problem;
    seen.identity = identity_;
    seen.fields = {{"user", user_.name}, {"groups", present_}};
    return seen;
  }

  absl::Status CheckGroups(sdk::Observation& seen) {
    if (wanted_.as_array().empty() && present_.as_array().empty())
      seen.obstacle =
          "no group is listed; add one to spec.forProvider.groups, or delete this object";
    for (const JsonView name : wanted_.as_array()) {
      if (Lists(present_, name.text())) continue;
      ASSIGN_OR_RETURN(const auto group,
                       reader_.FindOther(GroupDetails(), {}, {.name = name.id()}));
      const std::string pinned = resource_.pins.Find("Group", name.text());
      if (group && (pinned.empty() || pinned == group->id)) {
        resource_.pins.Set("Group", name.text(), group->id);
        joinable_.push_back(group->name);
      } else {
        seen.obstacle = seen.problem = absl::StrFormat(
            "group \"%s\" does not exist, or is not the one that it first named; create it, or "
            "correct spec.forProvider.groups",
            name.text());
      }
    }
    return absl::OkStatus();
  }

  static std::string Joined(JsonView groups) {
    std::string text;
    for (const JsonView group : SortedTexts(groups)) absl::StrAppend(&text, "/", group.text());
    return text;
  }

  // Leaving comes first, since a user can be in only so many groups.
  absl::Status Become(const json::value& groups) {
    RETURN_IF_ERROR(ConfirmOwner(context_, UserGuards(), user_).status());
    for (const JsonView group : present_.as_array()) {
      if (Lists(groups, group.text())) continue;
      RETURN_IF_ERROR(api_.Remove("RemoveUserFromGroup",
                                  {{"UserName", user_.name}, {"GroupName", group.id()}}));
    }
    for (const std::string& group : joinable_) {
      if (!Lists(groups, group)) continue;
      RETURN_IF_ERROR(
          api_.Write("AddUserToGroup", {{"UserName", user_.name}, {"GroupName", group}}));
    }
    return absl::OkStatus();
  }

  observe::Record user_;
  sdk::Identity identity_;
  json::value wanted_;
  json::value present_ = json::array();  // Of those that are or were listed.
  std::vector<std::string> joinable_;
};

}  // namespace

sdk::Kind UserGroupMembershipKind() { return sdk::KindOf<Membership>(); }

}  // namespace frugal::iam
