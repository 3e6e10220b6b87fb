// Every IAM kind.
#pragma once

#include "provider/kube/client.h"
#include "provider/sdk/kind.h"

namespace frugal::iam {

sdk::Kind PolicyKind();
sdk::Kind RoleKind(kube::Client* cluster);
sdk::Kind RolePolicyAttachmentKind();
sdk::Kind RolePolicyKind();

}  // namespace frugal::iam
