#include "provider/backends/aws/backend.h"

#include "apis/iam/v1alpha1/inventory.pb.h"
#include "provider/backends/aws/access.h"
#include "provider/backends/aws/client/api.h"
#include "provider/backends/aws/discovery.h"
#include "provider/backends/aws/kinds/kinds.h"

namespace frugal::iam {

sdk::Backend MakeBackend(kube::Client* cluster) {
  constexpr std::string_view kName = sdk::Mention::kName;
  constexpr std::string_view kElement = sdk::Mention::kElement;
  return {.kinds = {RoleKind(cluster), PolicyKind(), RolePolicyKind(), RolePolicyAttachmentKind(),
                    InstanceProfileKind(), OidcProviderKind(), ServiceLinkedRoleKind(), GroupKind(),
                    GroupPolicyAttachmentKind(), UserKind(), UserGroupMembershipKind(),
                    UserPolicyAttachmentKind()},
          .other_kinds = {"Mirror"},
          .inventory = &sdk::SchemaOf<v1alpha1::Inventory>(),
          .connect = Api::Connect,
          .search = Discover,
          .mentions = {{"RolePolicyAttachment",
                        "Role",
                        "managedPolicyArns",
                        {{"policyArn", kElement}, {"role", kName}}},
                       {"RolePolicy", "Role", "inlinePolicy", {{kName, ".name"}, {"role", kName}}},
                       {"UserGroupMembership",
                        "UserGroupMembership",
                        "groups",
                        {{"groups", kElement}, {"user", "user"}}}},
          .access = AccessReport()};
}

}  // namespace frugal::iam
