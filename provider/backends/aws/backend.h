// The AWS IAM back end.
#pragma once

#include "provider/kube/client.h"
#include "provider/sdk/backend.h"

namespace frugal::iam {

// `cluster` annotates service accounts for IRSA, and outlives the result. If null, none is touched.
sdk::Backend MakeBackend(kube::Client* cluster = nullptr);

}  // namespace frugal::iam
