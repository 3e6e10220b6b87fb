#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "apis/iam/v1alpha1/role_policy_attachment.pb.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/role_parts.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/sources/roles.h"

namespace frugal::iam {
namespace {

class RolePolicyAttachment : public IamExternal<v1alpha1::RolePolicyAttachment> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, RoleGuards(), role_).status());
    RETURN_IF_ERROR(Attach(api_, role_.name, arn_));
    return identity();
  }

  // Both fields identify it, so an edit is a move and nothing can differ.
  absl::Status Update(const sdk::Changes& /*changes*/) override { return absl::OkStatus(); }

  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, RoleGuards(), role_).status());
    RETURN_IF_ERROR(Detach(api_, role_.name, arn_));
    api_.ledger().SetManaged(role_.id, arn_, false);
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    const std::pair<std::string, std::string> named =
        absl::StrSplit(resource_.external_name, absl::MaxSplits('/', 1));
    arn_ = spec_.has_policy_arn() ? spec_.policy_arn() : named.second;
    const absl::Status allowed =
        context_.asks() ? context_.CheckManagedPolicy(arn_) : absl::OkStatus();
    // One that was allowed when it was made is still seen, so that an edit can move it.
    if (resource_.id.empty() || observe::IsRetriedByObserver(allowed)) RETURN_IF_ERROR(allowed);

    sdk::Observation seen;
    ASSIGN_OR_RETURN(auto role,
                     FindParentRole(context_, spec_.has_role() ? spec_.role() : named.first, seen));
    if (!role) return seen;
    role_ = *std::move(role);
    seen.natural_key = identity().id;
    seen.obstacle = seen.problem = allowed.message();
    // A role that was made again under the same name was never attached to.
    const bool replaced = !resource_.id.empty() && resource_.id != identity().id;
    if (replaced || !Lists(JsonView(role_.fields)["managedPolicyArns"], arn_)) return seen;

    seen.identity = identity();
    seen.fields = {{"role", role_.name}, {"policyArn", arn_}};
    if (context_.rails != nullptr &&
        absl::c_linear_search(context_.rails->DefaultPolicies(context_.placeholders), arn_)) {
      seen.frozen = "the ProviderConfig attaches this policy to every role";
    }
    if (resource_.manages && seen.frozen.empty()) api_.ledger().SetManaged(role_.id, arn_, true);
    return seen;
  }

  sdk::Identity identity() const {
    return {absl::StrCat(role_.id, "/", arn_), absl::StrCat(role_.name, "/", arn_)};
  }

  observe::Record role_;
  std::string arn_;
};

}  // namespace

sdk::Kind RolePolicyAttachmentKind() { return sdk::KindOf<RolePolicyAttachment>(); }

}  // namespace frugal::iam
