// Runs the controllers of every back end.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include "provider/controller/reconciler.h"
#include "provider/controller/services.h"
#include "provider/kube/cache.h"
#include "provider/kube/client.h"
#include "provider/sdk/backend.h"

namespace frugal::controller {

class Group;

// Thread-safe.
class Manager {
 public:
  // Each of `others` joins the back end of its API group.
  // Starts watching at once, and writes nothing until Run. `outside.stop` ends waits for the
  // budget. Everything that is passed in must outlive the Manager.
  Manager(const Options& options, sdk::Outside& outside, kube::Client& client,
          kube::CacheFactory& caches, std::vector<sdk::Backend> backends,
          std::vector<std::unique_ptr<Reconciler>> others = {});
  ~Manager();

  // Blocks until `stop` is requested and the passes under way have ended.
  void Run(const std::stop_token& stop);
  // OK once every kind has been listed or is not installed, for as long as the watches work.
  absl::Status Readiness() const;

  // In place of Run, for a caller that drives the clock: does one thing that is due, and says when
  // the next will be.
  enum class Ran : uint8_t { kNothing, kPass, kOther };
  Ran RunOne();
  absl::Time NextStart();

 private:
  Services services_;
  std::vector<std::unique_ptr<Group>> groups_;
};

}  // namespace frugal::controller
