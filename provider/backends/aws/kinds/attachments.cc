// A managed policy's attachment to a role, a user or a group.
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "apis/iam/v1alpha1/group_policy_attachment.pb.h"
#include "apis/iam/v1alpha1/role_policy_attachment.pb.h"
#include "apis/iam/v1alpha1/user_policy_attachment.pb.h"
#include "provider/backends/aws/kinds/holders.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"

namespace frugal::iam {
namespace {

template <typename Message>
class Attachment : public IamExternal<Message> {
 public:
  Attachment(const sdk::ResourceContext& resource, typename Message::Parameters spec,
             Holders holders)
      : IamExternal<Message>(resource, std::move(spec)), holders_(holders) {}

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, holders_.guards, holder_).status());
    RETURN_IF_ERROR(holders_.Attach(context_.api, holder_.name, arn_));
    return identity();
  }

  // Both fields identify it, so an edit is a move and nothing can differ.
  absl::Status Update(const sdk::Changes& /*changes*/) override { return absl::OkStatus(); }

  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, holders_.guards, holder_).status());
    RETURN_IF_ERROR(holders_.Detach(context_.api, holder_.name, arn_));
    context_.api.ledger().SetManaged(holder_.id, arn_, false);
    return absl::OkStatus();
  }

 private:
  using IamExternal<Message>::context_;
  using IamExternal<Message>::resource_;

  absl::StatusOr<sdk::Observation> Look() override {
    const JsonView spec(resource_.parameters);
    const std::pair<std::string, std::string> named =
        absl::StrSplit(resource_.external_name, absl::MaxSplits('/', 1));
    arn_ = spec["policyArn"] ? spec["policyArn"].id() : named.second;
    const absl::Status allowed =
        context_.asks() ? context_.CheckManagedPolicy(arn_) : absl::OkStatus();
    // One that was allowed when it was made is still seen, so that an edit can move it.
    if (resource_.id.empty() || observe::IsRetriedByObserver(allowed)) RETURN_IF_ERROR(allowed);

    sdk::Observation seen;
    const JsonView name = spec[holders_.field];
    ASSIGN_OR_RETURN(auto holder,
                     holders_.FindParent(context_, name ? name.id() : named.first, seen));
    if (!holder) return seen;
    holder_ = *std::move(holder);
    seen.natural_key = absl::AsciiStrToLower(identity().id);
    seen.obstacle = seen.problem = allowed.message();
    // A holder that was made again under the same name was never attached to.
    const bool replaced = !resource_.id.empty() && resource_.id != identity().id;
    if (replaced || !Lists(JsonView(holder_.fields)["managedPolicyArns"], arn_)) return seen;
    seen.identity = identity();
    seen.fields = {{holders_.field, holder_.name}, {"policyArn", arn_}};
    if (context_.rails != nullptr && context_.rails->IsDefaultPolicy(arn_, context_.placeholders)) {
      seen.frozen = "the ProviderConfig attaches this policy to every role";
      seen.imposed = true;
    }
    if (resource_.manages && seen.frozen.empty())
      context_.api.ledger().SetManaged(holder_.id, arn_, true);
    return seen;
  }

  // IAM ignores the case of an ARN, so a binding keeps whichever it was made with.
  sdk::Identity identity() const {
    const std::string id = absl::StrCat(holder_.id, "/", arn_);
    return {absl::EqualsIgnoreCase(id, resource_.id) ? resource_.id : id,
            absl::StrCat(holder_.name, "/", arn_)};
  }

  const Holders holders_;
  observe::Record holder_;
  std::string arn_;
};

}  // namespace

sdk::Kind RolePolicyAttachmentKind() {
  return sdk::KindOf<Attachment<v1alpha1::RolePolicyAttachment>>(Roles());
}
sdk::Kind UserPolicyAttachmentKind() {
  return sdk::KindOf<Attachment<v1alpha1::UserPolicyAttachment>>(Users());
}
sdk::Kind GroupPolicyAttachmentKind() {
  return sdk::KindOf<Attachment<v1alpha1::GroupPolicyAttachment>>(Groups());
}

}  // namespace frugal::iam
