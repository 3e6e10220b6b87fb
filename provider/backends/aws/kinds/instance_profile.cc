#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "apis/iam/v1alpha1/instance_profile.pb.h"
#include "provider/backends/aws/kinds/holders.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/sources/access.h"

namespace frugal::iam {
namespace {

constexpr size_t kLongestName = 128;

class InstanceProfile : public IamExternal<v1alpha1::InstanceProfile> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    Form form = {target(), {"Path", context_.Path(spec_.path())}};
    AddNewTags(context_, form);
    ASSIGN_OR_RETURN(const json::object made, api_.Create("CreateInstanceProfile", form));
    // If this fails, the update that follows says why.
    AddRole().IgnoreError();
    return sdk::Identity{JsonView(made)["InstanceProfile"]["InstanceProfileId"].id(), name_};
  }

  absl::Status Update(const sdk::Changes& changes) override {
    ASSIGN_OR_RETURN(const observe::Record now,
                     ConfirmOwner(context_, InstanceProfileTags(), tags_));
    RETURN_IF_ERROR(UpdateTags(context_, "InstanceProfile", {target()},
                               JsonView(now.fields)["tagsAll"], changes));
    if (!changes.contains("role")) return absl::OkStatus();
    RETURN_IF_ERROR(RemoveRole());
    return AddRole();
  }

  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, InstanceProfileTags(), tags_).status());
    RETURN_IF_ERROR(RemoveRole());
    return api_.Remove("DeleteInstanceProfile", {target()});
  }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    const std::string_view name_template =
        context_.rails != nullptr ? context_.rails->role_name_template : std::string_view();
    name_ = context_.Name(name_template);
    sdk::Observation seen{.natural_key = absl::AsciiStrToLower(name_)};
    if (context_.asks()) RETURN_IF_ERROR(CheckTags(context_));
    if (context_.asks() && !spec_.role().empty()) {
      ASSIGN_OR_RETURN(role_, Roles().FindParent(context_, spec_.role(), seen));
      // Running instances keep the role that they have until the new one is there.
      if (!role_) seen.accepted["role"] = seen.problem = seen.obstacle;
    }
    auto tags = context_.FindOwn(InstanceProfileTags(), name_);
    ASSIGN_OR_RETURN(const auto profile, context_.FindOwn(InstanceProfiles(), name_));
    RETURN_IF_ERROR(tags.status());
    if (!profile || !*tags) {
      if (!context_.asks() || !resource_.id.empty()) return seen;
      RETURN_IF_ERROR(
          context_.CheckNewName(name_, kLongestName, "roleNameTemplate", name_template));
      RETURN_IF_ERROR(context_.CheckNewPath(context_.Path(spec_.path())));
      return seen;
    }
    tags_ = **std::move(tags);
    if (tags_.id != profile->id) {
      reader_.Wrote();
      return absl::UnavailableError("the profile was replaced while it was being read");
    }
    name_ = profile->name;
    present_role_ = JsonView(profile->fields)["role"].text();
    seen.identity = {profile->id, name_};
    seen.fields = profile->fields;
    seen.fields.insert(tags_.fields.begin(), tags_.fields.end());
    seen.fields["uniqueId"] = profile->id;
    seen.accepted["path"] = "IAM cannot move an instance profile";
    RETURN_IF_ERROR(ObserveTags(context_, seen));
    return seen;
  }

  absl::Status AddRole() {
    if (!role_) return absl::OkStatus();
    RETURN_IF_ERROR(ConfirmOwner(context_, Roles().guards, *role_).status());
    return api_.Write("AddRoleToInstanceProfile", {target(), {"RoleName", role_->name}});
  }

  absl::Status RemoveRole() {
    if (present_role_.empty()) return absl::OkStatus();
    return api_.Remove("RemoveRoleFromInstanceProfile", {target(), {"RoleName", present_role_}});
  }

  Form::value_type target() const { return {"InstanceProfileName", name_}; }

  std::string name_;
  std::string present_role_;
  std::optional<observe::Record> role_;
  observe::Record tags_;
};

}  // namespace

sdk::Kind InstanceProfileKind() { return sdk::KindOf<InstanceProfile>(); }

}  // namespace frugal::iam
