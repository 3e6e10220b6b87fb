#include "provider/backends/collection/backend.h"

#include "apis/collection/v1alpha1/inventory.pb.h"
#include "provider/backends/collection/client/transports.h"
#include "provider/backends/collection/discovery.h"
#include "provider/backends/collection/kinds/item.h"
#include "provider/backends/collection/kinds/typed.h"
#include "provider/backends/collection/openapi/generate.h"

namespace frugal::collection {
namespace {

std::vector<std::string> KindsIn(JsonView spec) {
  std::vector<std::string> kinds;
  for (const JsonView collection : spec["collections"].array()) {
    if (collection["kind"]) kinds.push_back(collection["kind"].id());
  }
  return kinds;
}

}  // namespace

sdk::Backend MakeBackend() {
  return {.kinds = {ItemKind()},

          .other_kinds = {"Mirror"},
          .inventory = &sdk::SchemaOf<v1alpha1::Inventory>(),
          .connect =
              [](const sdk::SessionConfig& config) {
                return config.spec.contains("grpc") ? ConnectGrpc(config) : ConnectHttp(config);
              },
          .search = Discover,
          .definitions = {.like = "Item",
                          .define = DefineKind,
                          .kinds_in = KindsIn,
                          .generate = openapi::Generate}};
}

}  // namespace frugal::collection
