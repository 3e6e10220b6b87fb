// Resolves an object's references among the cluster's objects.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/controller/controller.h"
#include "provider/schema/references.h"

namespace frugal::controller {

// Whether someone besides us has set the field at this path under `spec`. It reads the live object,
// since the cache keeps neither record of who wrote what.
absl::StatusOr<bool> UserWrote(const Controller& controller, const kube::Key& key,
                               std::string_view path);

// The listener of `interests` is woken when a target that was used changes.
class ClusterTargets : public schema::Targets {
 public:
  ClusterTargets(const Controller& controller, kube::Key key, Topics::Interests& interests)
      : controller_(controller), key_(std::move(key)), interests_(interests) {}

  absl::StatusOr<std::optional<json::object>> Get(std::string_view kind,
                                                  const kube::Key& key) override;
  absl::StatusOr<std::vector<kube::Key>> Select(std::string_view kind,
                                                const std::vector<std::string>& terms) override;
  absl::StatusOr<bool> Declares(std::string_view path) override {
    return UserWrote(controller_, key_, path);
  }

 private:
  const Controller& controller_;
  const kube::Key key_;
  Topics::Interests& interests_;
};

}  // namespace frugal::controller
