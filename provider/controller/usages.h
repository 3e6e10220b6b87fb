// ProviderConfigUsage objects. They are there for people and tools to read: what protects a config
// from deletion is its own count of users. So they are listed once, and not watched.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "provider/controller/services.h"
#include "provider/controller/tracked_object.h"
#include "provider/kube/client.h"

namespace frugal::controller {

// Thread-safe. Make it with std::make_shared.
class Usages : public Executor::Task, public std::enable_shared_from_this<Usages> {
 public:
  Usages(Services& services, kube::Resource resource)
      : services_(services), resource_(std::move(resource)) {}

  // Writes the usage, behind more urgent work, unless it is there. `entry` is checked out.
  void Ensure(TrackedObject& entry, JsonView object) ABSL_LOCKS_EXCLUDED(mu_);

 private:
  struct Wanted {
    std::weak_ptr<TrackedObject> entry;
    size_t name = 0;  // Hashes of the usage's name, and of the config that it should name.
    size_t config = 0;
  };
  using Listed = absl::flat_hash_map<size_t, size_t>;  // By those hashes.

  // Lists, and takes up what has waited for that.
  void Run() override ABSL_LOCKS_EXCLUDED(mu_);
  void RunAfter(absl::Duration delay);
  void PostUnlessListed(const Wanted& wanted, Listed& listed);
  absl::Status Write(TrackedObject& entry);

  Services& services_;
  const kube::Resource resource_;
  int postponements_ = 0;
  int failures_ = 0;

  absl::Mutex mu_;
  std::optional<Listed> listed_ ABSL_GUARDED_BY(mu_);
  std::vector<Wanted> waiting_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::controller
