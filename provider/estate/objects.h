// The managed resources of one API group: those in a cluster, or those among some manifests.
#pragma once

#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "provider/kube/client.h"
#include "provider/lifecycle/footprint.h"

namespace frugal::estate {

// What one object's spec asks for.
struct Intent {
  json::object object;
  json::object parameters;
  bool resolved = true;  // If not, a field that has a reference may come to hold anything.
};

class Objects {
 public:
  // `ours` is whether it names the same config as whoever asks.
  using Visitor =
      absl::FunctionRef<void(std::string_view key, const lifecycle::Footprint&, bool ours)>;

  virtual ~Objects() = default;
  // `visit` must not call the other methods.
  virtual void ForEach(std::string_view kind, Visitor visit) = 0;
  // Empty if it has gone.
  virtual std::optional<Intent> IntentOf(std::string_view kind, const kube::Key& key) = 0;
  // False for a field of `forProvider` that late initialization filled.
  virtual absl::StatusOr<bool> UserWrote(std::string_view kind, JsonView object,
                                         std::string_view field) = 0;
};

}  // namespace frugal::estate
