#include "provider/main/backends.h"

#include "provider/backends/aws/backend.h"
#include "provider/backends/collection/backend.h"
#include "provider/backends/github/backend.h"

namespace frugal {

std::vector<sdk::Backend> MakeBackends(kube::Client* cluster,
                                       github::webhook::Inbox* github_inbox) {
  std::vector<sdk::Backend> backends;
  backends.push_back(github::MakeBackend(github_inbox));
  backends.push_back(iam::MakeBackend(cluster));
  // Last, since its Mirrors use the configs of the others.
  backends.push_back(collection::MakeBackend());
  return backends;
}

}  // namespace frugal
