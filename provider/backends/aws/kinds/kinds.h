// Every IAM kind.
#pragma once

#include "provider/kube/client.h"
#include "provider/sdk/kind.h"

namespace frugal::iam {

sdk::Kind GroupKind();
sdk::Kind GroupPolicyAttachmentKind();
sdk::Kind InstanceProfileKind();
sdk::Kind OidcProviderKind();
sdk::Kind PolicyKind();
sdk::Kind RoleKind(kube::Client* cluster);
sdk::Kind RolePolicyAttachmentKind();
sdk::Kind RolePolicyKind();
sdk::Kind ServiceLinkedRoleKind();
sdk::Kind UserGroupMembershipKind();
sdk::Kind UserKind();
sdk::Kind UserPolicyAttachmentKind();

}  // namespace frugal::iam
