// Resolves a visited object's references among the cluster's objects.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/controller/visit.h"
#include "provider/schema/references.h"

namespace frugal::controller {

// The object is woken when a target that the last Resolve used changes.
class ClusterTargets : private schema::Targets {
 public:
  explicit ClusterTargets(Visit& visit)
      : visit_(visit), interests_(visit.services().target_topics, visit.entry()) {}

  absl::StatusOr<schema::Resolution> Resolve();

 private:
  absl::StatusOr<std::optional<json::object>> Get(std::string_view kind,
                                                  const kube::Key& key) override;
  absl::StatusOr<std::vector<kube::Key>> Select(std::string_view kind,
                                                const std::vector<std::string>& terms) override;
  absl::StatusOr<bool> Declares(std::string_view path) override;

  Visit& visit_;
  Topics::Interests interests_;
};

}  // namespace frugal::controller
