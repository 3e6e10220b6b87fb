// Runs tasks when they are due, on a bounded pool that no one lane or family can fill.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "provider/base/clock.h"

namespace frugal {

enum class Priority : uint8_t {
  kChange,   // Something happened: an edit, or drift.
  kRoutine,  // The list at start-up, and retries.
};

// Thread-safe. One worker runs a task at a time; a task scheduled while it runs is run again.
class Executor {
  struct Lane;

 public:
  // Belongs to one executor, which keeps it alive while it is scheduled.
  class Task {
   public:
    virtual ~Task() = default;
    virtual void Run() = 0;
    // Orders tasks that are due at the same instant, whatever order they were scheduled in.
    virtual uint64_t rank() const { return 0; }

   private:
    friend class Executor;
    enum class Queue : uint8_t { kNone, kTimer, kReady, kAfterRun };

    Lane* lane_ = nullptr;
    absl::Time due_;
    Priority priority_ = Priority::kRoutine;
    Queue queue_ = Queue::kNone;
    bool running_ = false;
    uint64_t ticket_ = 0;  // Tells its current queue entry from ones left behind.
  };

  struct Options {
    int workers = 32;
    int workers_per_lane = 8;
    // At most `rate` x (T + 1) tasks start in any T seconds. Zero means no limit.
    double rate = 0;
    // Lanes of one family may all be slow at once, as the credentials of one API are.
    std::string_view (*family_of)(std::string_view lane) = [](std::string_view lane) {
      return lane;
    };
  };

  Executor(Clock& clock, Options options) : clock_(clock), options_(options) {}

  // If the task is already scheduled, the earlier time and the higher priority win. Lanes take
  // turns; a lane is whatever may be slow as a whole, such as one credential.
  void Schedule(std::shared_ptr<Task> task, std::string_view lane, absl::Time when,
                Priority priority = Priority::kRoutine) ABSL_LOCKS_EXCLUDED(mu_);
  // Forgets a pending run.
  void Cancel(Task& task) ABSL_LOCKS_EXCLUDED(mu_);

  // Blocks until `stop` is requested and the running tasks have returned.
  void Run(const std::stop_token& stop) ABSL_LOCKS_EXCLUDED(mu_);
  // Runs one task that is due, on this thread, for callers that drive the clock themselves.
  bool RunOne() ABSL_LOCKS_EXCLUDED(mu_);
  // When a task can next start; absl::InfiniteFuture() if none is waiting.
  absl::Time NextStart() ABSL_LOCKS_EXCLUDED(mu_);
  // Tasks that are due or running.
  int Backlog() const ABSL_LOCKS_EXCLUDED(mu_);

 private:
  struct Ready {
    std::shared_ptr<Task> task;
    uint64_t ticket = 0;
  };
  struct Lane {
    std::array<std::deque<Ready>, 2> ready;  // By priority.
    int queued = 0;
    int running = 0;
    int* running_in_family = nullptr;
  };

  Lane& LaneNamed(std::string_view name) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Enqueue(std::shared_ptr<Task> task) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Dequeue(Task& task) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  bool HasRoom(const Lane& lane) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  absl::Time NextStartLocked(absl::Time now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  std::shared_ptr<Task> Take() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void CountRunning(Task& task, Lane& lane, int change) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Execute(std::shared_ptr<Task> task) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void AlertTimekeeper() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void FindTimekeeper(const std::stop_token& stop) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Work(const std::stop_token& stop) ABSL_LOCKS_EXCLUDED(mu_);

  Clock& clock_;
  const Options options_;
  mutable absl::Mutex mu_;
  // One idle worker watches the time, so that a timer wakes one thread and not all.
  absl::CondVar timekeeper_;
  absl::CondVar idle_;
  std::vector<std::jthread> threads_ ABSL_GUARDED_BY(mu_);  // Besides the one that called Run.
  int idle_workers_ ABSL_GUARDED_BY(mu_) = 0;
  std::optional<absl::Time> timekeeper_wakes_ ABSL_GUARDED_BY(mu_);  // Empty if there is none.
  absl::node_hash_map<std::string, int> running_by_family_ ABSL_GUARDED_BY(mu_);
  absl::node_hash_map<std::string, Lane> lanes_ ABSL_GUARDED_BY(mu_);
  absl::btree_map<std::tuple<absl::Time, uint64_t, uint64_t>, std::shared_ptr<Task>> timers_
      ABSL_GUARDED_BY(mu_);
  std::array<std::deque<Lane*>, 2> turns_ ABSL_GUARDED_BY(mu_);  // Lanes with ready tasks.
  absl::Time rate_spent_until_ ABSL_GUARDED_BY(mu_) = absl::InfinitePast();
  size_t lanes_kept_ ABSL_GUARDED_BY(mu_) = 0;  // By the last sweep.
  uint64_t tickets_ ABSL_GUARDED_BY(mu_) = 0;
  int ready_ ABSL_GUARDED_BY(mu_) = 0;
  int running_ ABSL_GUARDED_BY(mu_) = 0;
};

}  // namespace frugal
