#include "provider/controller/reconcile.h"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/controller/controller.h"
#include "provider/controller/visit.h"

namespace frugal::controller {
namespace {

// More than the longest chain of reads in which one needs the answer to another.
constexpr int kMostRounds = 10;

lifecycle::Outcome Run(Visit& visit) {
  const absl::StatusOr<lifecycle::Outcome> outcome = Catching([&] {
    return absl::StatusOr<lifecycle::Outcome>(visit.controller().reconciler().Reconcile(visit));
  });
  if (outcome.ok()) return *outcome;
  return lifecycle::OutcomeOf(outcome.status(), "",
                              {visit.Now(), visit.poll_interval(), visit.entry().memory.failures});
}

// Returns true if it still waits for something to be read.
bool Prefetch(TrackedObject& entry) {
  if (entry.primed) return false;
  std::optional<json::object> object = entry.controller.CheckOut(entry);
  if (!object) return false;
  const size_t handled = Fingerprint(*object);
  bool pending = false;
  {
    Visit visit(entry, *std::move(object), /*prefetching=*/true);
    Run(visit);
    pending = visit.pending;
  }
  entry.controller.CheckIn(entry, handled);
  return pending;
}

// Prefetches every new user of the config, so that their reads are known together and can share
// requests, and so that each has staked its claim before anything is deleted.
void Prime(Config& config, int threads) {
  const std::vector<std::shared_ptr<TrackedObject>> batch = config.TakeUnprimed();
  const absl::StatusOr<Connection> connection = config.Connect();
  std::vector<std::shared_ptr<TrackedObject>> pending = batch;
  for (int round = 0; round < kMostRounds; ++round) {
    std::erase_if(pending,
                  [](const std::shared_ptr<TrackedObject>& entry) { return !Prefetch(*entry); });
    if (pending.empty() || !connection.ok() || !connection->observer->LoadWanted(threads)) break;
  }
  for (const std::shared_ptr<TrackedObject>& entry : batch) {
    entry->primed = true;
    if (!absl::IsCancelled(connection.status())) entry->controller.MarkExamined(*entry);
  }
}

}  // namespace

void Reconcile(TrackedObject& entry) {
  Controller& controller = entry.controller;
  if (!entry.primed) {
    const std::shared_ptr<Config> config = entry.config;
    const absl::MutexLock lock(config->priming());
    if (!entry.primed) Prime(*config, controller.services().options.loading_threads);
  }
  std::optional<json::object> object = controller.CheckOut(entry);
  if (!object) return;
  size_t handled = 0;
  {
    Visit visit(entry, *std::move(object), /*prefetching=*/false);
    entry.Schedule(visit.Conclude(Run(visit)), Priority::kRoutine);
    handled = Fingerprint(visit.object().stored());
  }
  controller.CheckIn(entry, handled);
}

}  // namespace frugal::controller
