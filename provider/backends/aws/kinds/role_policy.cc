#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "apis/iam/v1alpha1/role_policy.pb.h"
#include "provider/backends/aws/kinds/holders.h"
#include "provider/backends/aws/kinds/kinds.h"
#include "provider/backends/aws/kinds/tags.h"
#include "provider/backends/aws/rules/ownership.h"
#include "provider/backends/aws/sources/roles.h"

namespace frugal::iam {
namespace {

constexpr size_t kLongestName = 128;

class RolePolicy : public IamExternal<v1alpha1::RolePolicy> {
 public:
  using IamExternal::IamExternal;

  absl::StatusOr<sdk::Identity> Create() override {
    RETURN_IF_ERROR(Update({}));
    return identity();
  }

  absl::Status Update(const sdk::Changes& /*changes*/) override {
    RETURN_IF_ERROR(ConfirmOwner(context_, RoleGuards(), role_).status());
    return PutInlinePolicy(api_, role_.name, name_, spec_.policy());
  }

  absl::Status Delete() override {
    RETURN_IF_ERROR(ConfirmOwner(context_, RoleGuards(), role_).status());
    RETURN_IF_ERROR(DeleteInlinePolicy(api_, role_.name, name_));
    api_.ledger().SetManaged(role_.id, name_, false);
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<sdk::Observation> Look() override {
    // Terraform's ID for one is "role:name".
    const std::string given = context_.Name();
    const size_t colon = given.find(':');
    name_ = colon == std::string::npos ? given : given.substr(colon + 1);
    prefix_ = given.substr(0, given.size() - name_.size());
    const std::string named_role(absl::StripSuffix(prefix_, ":"));
    if (context_.asks() && spec_.has_role() && !prefix_.empty() &&
        !absl::EqualsIgnoreCase(named_role, spec_.role())) {
      return absl::InvalidArgumentError(
          "the external name and spec.forProvider.role name different roles; correct one");
    }
    if (context_.asks() && spec_.has_policy()) {
      RETURN_IF_ERROR(context_.CheckPermissions("policy", spec_.policy(), kLongestInlinePolicies));
      RETURN_IF_ERROR(context_.CheckNewName(name_, kLongestName));
    }
    sdk::Observation seen;
    ASSIGN_OR_RETURN(auto role, Roles().FindParent(
                                    context_, spec_.has_role() ? spec_.role() : named_role, seen));
    if (!role) return seen;
    role_ = *std::move(role);
    seen.natural_key = identity().id;
    const JsonView policy = FindInlinePolicy(JsonView(role_.fields)["inlinePolicy"], name_);
    if (!policy || (!resource_.id.empty() && resource_.id != identity().id)) return seen;

    name_ = policy["name"].text();
    seen.identity = identity();
    seen.fields = {{"role", role_.name}, {"policy", policy["policy"].text()}};
    // It can carry no tag. On this namespace's role, one that already says the same is taken as
    // ours.
    const bool role_is_ours =
        !context_.placeholders.cluster.empty() &&
        IsInNamespace(JsonView(role_.fields)["tagsAll"], context_.placeholders);
    seen.marked_ours =
        (role_is_ours || resource_.recovering) && Same(spec_.policy(), policy["policy"].text());
    const bool named = !resource_.id.empty() || !resource_.external_name.empty();
    if (resource_.manages && seen.frozen.empty() && (named || seen.marked_ours)) {
      api_.ledger().SetManaged(role_.id, name_, true);
    }
    return seen;
  }

  sdk::Identity identity() const {
    return {absl::StrCat(role_.id, ":", absl::AsciiStrToLower(name_)), prefix_ + name_};
  }

  observe::Record role_;
  std::string name_;
  std::string prefix_;
};

}  // namespace

sdk::Kind RolePolicyKind() { return sdk::KindOf<RolePolicy>(); }

}  // namespace frugal::iam
