#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "apis/iam/v1alpha1/user.pb.h"
#include "provider/backends/aws/kinds/holders.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/sources/people.h"
#include "provider/backends/aws/sources/roles.h"

namespace frugal::iam {
namespace {

constexpr size_t kLongestName = 64;

// Something that keeps a user from being deleted.
struct Belonging {
  std::string_view list_action;
  std::string_view list;
  std::string_view member;  // Empty in a list of strings.
  std::string_view remove_action;
  std::string_view parameter = member;
};

constexpr auto kBelongings = std::to_array<Belonging>({
    {"ListAccessKeys", "AccessKeyMetadata", "AccessKeyId", "DeleteAccessKey"},
    {"ListSSHPublicKeys", "SSHPublicKeys", "SSHPublicKeyId", "DeleteSSHPublicKey"},
    {"ListSigningCertificates", "Certificates", "CertificateId", "DeleteSigningCertificate"},
    {"ListServiceSpecificCredentials", "ServiceSpecificCredentials", "ServiceSpecificCredentialId",
     "DeleteServiceSpecificCredential"},
    {"ListMFADevices", "MFADevices", "SerialNumber", "DeactivateMFADevice"},
    {"ListUserPolicies", "PolicyNames", "", "DeleteUserPolicy", "PolicyName"},
    {"ListAttachedUserPolicies", "AttachedPolicies", "PolicyArn", "DetachUserPolicy"},
    {"ListGroupsForUser", "Groups", "GroupName", "RemoveUserFromGroup"},
});

class User : public IamExternal<v1alpha1::User> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    Form form = {target(), {"Path", context_.Path(spec_.path())}};
    if (!spec_.permissions_boundary().empty())
      form.emplace_back("PermissionsBoundary", spec_.permissions_boundary());
    AddNewTags(context_, form);
    ASSIGN_OR_RETURN(const json::object made, api_.Create("CreateUser", form));
    return sdk::Identity{JsonView(made)["User"]["UserId"].id(), name_};
  }

  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(const observe::Record now, ConfirmOwner(context_, UserGuards(), user_));
    if (changes.contains("path"))
      RETURN_IF_ERROR(api_.Write("UpdateUser", {target(), {"NewPath", spec_.path()}}));
    RETURN_IF_ERROR(
        UpdateTags(context_, "User", {target()}, JsonView(now.fields)["tagsAll"], changes));

    if (!changes.contains("permissionsBoundary")) return absl::OkStatus();
    if (spec_.permissions_boundary().empty())
      return api_.Remove("DeleteUserPermissionsBoundary", {target()});
    return api_.Write("PutUserPermissionsBoundary",
                      {target(), {"PermissionsBoundary", spec_.permissions_boundary()}});
  }

  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, UserGuards(), user_).status());
    if (spec_.force_destroy()) RETURN_IF_ERROR(RemoveBelongings());
    absl::Status status = api_.Remove("DeleteUser", {target()});
    if (!absl::IsFailedPrecondition(status)) return status;
    return absl::FailedPreconditionError(absl::StrCat(status.message(), ", or set forceDestroy"));
  }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    name_ = context_.Name();
    if (context_.asks()) RETURN_IF_ERROR(CheckTags(context_));
    sdk::Observation seen{.natural_key = absl::AsciiStrToLower(name_)};
    ASSIGN_OR_RETURN(auto user, context_.FindOwn(UserDetails(), name_));
    if (!user) {
      if (context_.asks()) RETURN_IF_ERROR(context_.CheckNewName(name_, kLongestName));
      return seen;
    }
    user_ = *std::move(user);
    name_ = user_.name;
    seen.identity = {user_.id, name_};
    seen.fields = user_.fields;
    seen.fields["uniqueId"] = user_.id;
    if (!spec_.permissions_boundary().empty() && !resource_.deleting) {
      ASSIGN_OR_RETURN(seen.fields["permissionsBoundary"],
                       BoundaryOf(reader_, UserGuards(), user_));
    }
    RETURN_IF_ERROR(ObserveTags(context_, seen));
    return seen;
  }

  absl::Status RemoveBelongings() {
    RETURN_IF_ERROR(api_.Remove("DeleteLoginProfile", {target()}));
    for (const Belonging& each : kBelongings) {
      ASSIGN_OR_RETURN(const json::value listed,
                       api_.ReadAll(each.list_action, {target()}, each.list));
      for (const JsonView id : SortedTexts(listed, each.member))
        RETURN_IF_ERROR(
            api_.Remove(each.remove_action, {target(), {std::string(each.parameter), id.id()}}));
    }
    return absl::OkStatus();
  }

  Form::value_type target() const { return {"UserName", name_}; }

  std::string name_;
  observe::Record user_;
};

}  // namespace

sdk::Kind UserKind() { return sdk::KindOf<User>(); }

}  // namespace frugal::iam
