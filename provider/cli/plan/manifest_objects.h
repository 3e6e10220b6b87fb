// Surveyed manifests, standing in for the objects of a cluster.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/cli/plan/estate.h"
#include "provider/estate/objects.h"

namespace frugal::cli {

class ManifestObjects : public estate::Objects {
 public:
  // As whoever uses `connection` sees them.
  ManifestObjects(const Estate& surveyed, const Connection& connection);

  void ForEach(std::string_view kind, Visitor visit) override;
  std::optional<estate::Intent> IntentOf(std::string_view kind, const kube::Key& key) override;
  absl::StatusOr<bool> UserWrote(std::string_view kind, JsonView object,
                                 std::string_view field) override;

 private:
  const Connection& connection_;
  std::map<std::string_view, std::map<kube::Key, const Resource*>> by_kind_;
};

}  // namespace frugal::cli
