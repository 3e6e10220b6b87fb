// The GitHub back end.
#pragma once

#include "provider/backends/github/webhook/inbox.h"
#include "provider/sdk/backend.h"

namespace frugal::github {

// Configs with a `webhookSecretRef` subscribe to `inbox`, if there is one. It must outlive them.
sdk::Backend MakeBackend(webhook::Inbox* inbox = nullptr);

}  // namespace frugal::github
