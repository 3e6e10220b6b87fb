#include "provider/backends/collection/backend.h"

#include "provider/backends/collection/client/transports.h"
#include "provider/backends/collection/kinds/item.h"

namespace frugal::collection {
sdk::Backend MakeBackend() {
  return {.kinds = {ItemKind()},
          .other_kinds = {"Mirror"},
          .connect = [](const sdk::SessionConfig& config) {
            return config.spec.contains("grpc") ? ConnectGrpc(config) : ConnectHttp(config);
          }};
}

}  // namespace frugal::collection
