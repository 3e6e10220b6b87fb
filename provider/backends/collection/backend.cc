#include "provider/backends/collection/backend.h"

#include "apis/collection/v1alpha1/inventory.pb.h"
#include "provider/backends/collection/client/transports.h"
#include "provider/backends/collection/discovery.h"
#include "provider/backends/collection/kinds/item.h"

namespace frugal::collection {
sdk::Backend MakeBackend() {
  return {.kinds = {ItemKind()},
          .other_kinds = {"Mirror"},
          .inventory = &sdk::SchemaOf<v1alpha1::Inventory>(),
          .connect =
              [](const sdk::SessionConfig& config) {
                return config.spec.contains("grpc") ? ConnectGrpc(config) : ConnectHttp(config);
              },
          .search = Discover};
}

}  // namespace frugal::collection
