#include "provider/backends/aws/backend.h"

#include "provider/backends/aws/client/api.h"
#include "provider/backends/aws/discovery.h"
#include "provider/backends/aws/kinds/kinds.h"

namespace frugal::iam {

sdk::Backend MakeBackend(kube::Client* cluster) {
  return {.kinds = {RoleKind(cluster), PolicyKind(), RolePolicyKind(), RolePolicyAttachmentKind(),
                    InstanceProfileKind(), OidcProviderKind(), ServiceLinkedRoleKind(), GroupKind(),
                    GroupPolicyAttachmentKind(), UserKind(), UserGroupMembershipKind(),
                    UserPolicyAttachmentKind()},
          .connect = Api::Connect,
          .search = Discover};
}

}  // namespace frugal::iam
