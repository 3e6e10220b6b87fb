// What is kept in memory about one managed resource, beside its cached object.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "provider/controller/kind_metrics.h"
#include "provider/controller/topics.h"
#include "provider/executor/executor.h"
#include "provider/kube/client.h"
#include "provider/lifecycle/claims.h"
#include "provider/lifecycle/footprint.h"
#include "provider/lifecycle/memory.h"
#include "provider/observe/reader.h"
#include "provider/sdk/kind.h"

namespace frugal::controller {

class Config;
class Controller;

class TrackedObject : public Executor::Task,
                      public Listener,
                      public lifecycle::Claimant,
                      public std::enable_shared_from_this<TrackedObject> {
 public:
  TrackedObject(Controller& controller, kube::Key key, uint64_t arrival, absl::Time now);

  void Run() override;
  uint64_t rank() const override { return arrival; }
  void Wake() override;
  void Schedule(absl::Time when, Priority priority);
  const kube::Key& key() const override { return key_; }

  Controller& controller;
  const uint64_t arrival;
  std::atomic<std::shared_ptr<Config>> config;
  // It has been prefetched under the config's present credentials.
  std::atomic<bool> primed = false;

  // Only for whoever has it checked out from the Controller.
  lifecycle::Memory memory;
  size_t usage_posted_for = 0;  // A hash of the config.
  observe::Subscription subscription;
  std::unique_ptr<Listener> own_state;  // For a reconciler that has more to keep.

 private:
  friend class Controller;

  const kube::Key key_;
  size_t uid_ = 0;  // Its hash.
  // Guarded by the Controller's lock.
  size_t fingerprint_ = 0;         // Of what should start a pass.
  size_t published_ = 0;           // Of what references can see.
  uint64_t deletion_arrival_ = 0;  // The last object that arrived before it was deleted.
  // The brake's name for the account in which it manages a resource. Null if it manages none.
  std::shared_ptr<const std::string> account_;
  std::unique_ptr<std::string> doomed_uid_;  // Set while the brake knows of its deletion.
  bool checked_out_ = false;
  bool gone_ = false;
  KindMetrics::Tally tally_;
  lifecycle::Footprint footprint_;
};

}  // namespace frugal::controller
