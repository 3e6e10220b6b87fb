// Every API group that the provider has.
#pragma once

#include <vector>

#include "provider/backends/github/webhook/inbox.h"
#include "provider/kube/client.h"
#include "provider/sdk/backend.h"

namespace frugal {

// The subcommands have neither a cluster nor an inbox.
std::vector<sdk::Backend> MakeBackends(kube::Client* cluster = nullptr,
                                       github::webhook::Inbox* github_inbox = nullptr);

}  // namespace frugal
