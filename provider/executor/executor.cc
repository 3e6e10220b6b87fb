#include "provider/executor/executor.h"

#include <algorithm>
#include <exception>
#include <thread>
#include <vector>

#include "provider/base/log.h"

namespace frugal {

Executor::Lane& Executor::LaneNamed(std::string_view name) {
  if (const auto found = lanes_.find(name); found != lanes_.end()) return found->second;
  // Users choose the names, so idle lanes must not pile up.
  if (lanes_.size() > 2 * lanes_kept_) {
    absl::erase_if(lanes_, [](const auto& each) {
      const Lane& lane = each.second;
      return lane.queued == 0 && lane.running == 0 && lane.ready[0].empty() &&
             lane.ready[1].empty();
    });
    lanes_kept_ = lanes_.size();
  }
  Lane& lane = lanes_[name];
  lane.running_in_family = &running_by_family_[options_.family_of(name)];
  return lane;
}

void Executor::Schedule(std::shared_ptr<Task> task, std::string_view lane, absl::Time when,
                        Priority priority) {
  if (when == absl::InfiniteFuture()) return;
  const absl::MutexLock lock(mu_);
  Lane* const wanted_lane = &LaneNamed(lane);
  if (task->queue_ != Task::Queue::kNone) {
    const bool sooner = when < task->due_ || priority < task->priority_;
    if (!sooner && wanted_lane == task->lane_) return;
    when = std::min(when, task->due_);
    priority = std::min(priority, task->priority_);
    Dequeue(*task);
  }
  task->lane_ = wanted_lane;
  ++wanted_lane->queued;
  task->due_ = when;
  task->priority_ = priority;
  Enqueue(std::move(task));
  AlertTimekeeper();
}

void Executor::Cancel(Task& task) {
  const absl::MutexLock lock(mu_);
  Dequeue(task);
}

void Executor::Enqueue(std::shared_ptr<Task> task) {
  if (task->running_) {
    task->queue_ = Task::Queue::kAfterRun;
    return;
  }
  task->queue_ = Task::Queue::kTimer;
  task->ticket_ = ++tickets_;
  const std::tuple key(task->due_, task->rank(), task->ticket_);
  timers_.emplace(key, std::move(task));
}

void Executor::Dequeue(Task& task) {
  if (task.queue_ != Task::Queue::kNone) --task.lane_->queued;
  if (task.queue_ == Task::Queue::kReady) --ready_;
  const bool timed = std::exchange(task.queue_, Task::Queue::kNone) == Task::Queue::kTimer;
  const uint64_t ticket = std::exchange(task.ticket_, 0);
  if (timed) timers_.erase({task.due_, task.rank(), ticket});
}

// Half of the pool is kept for lanes that have no worker yet, and half of that for families that
// have few, so whatever is stuck leaves room.
bool Executor::HasRoom(const Lane& lane) const {
  if (running_ < options_.workers / 2) return lane.running < options_.workers_per_lane;
  return lane.running == 0 && (running_ < options_.workers * 3 / 4 ||
                               *lane.running_in_family < std::max(1, options_.workers / 8));
}

absl::Time Executor::NextStartLocked(absl::Time now) {
  while (!timers_.empty() && std::get<0>(timers_.begin()->first) <= now) {
    std::shared_ptr<Task> task = std::move(timers_.begin()->second);
    timers_.erase(timers_.begin());
    const auto level = static_cast<size_t>(task->priority_);
    std::deque<Ready>& queue = task->lane_->ready[level];
    if (queue.empty()) turns_[level].push_back(task->lane_);
    task->queue_ = Task::Queue::kReady;
    const uint64_t ticket = task->ticket_;
    queue.push_back({.task = std::move(task), .ticket = ticket});
    ++ready_;
  }
  absl::Time next = timers_.empty() ? absl::InfiniteFuture() : std::get<0>(timers_.begin()->first);
  for (const std::deque<Lane*>& lanes : turns_) {
    for (auto lane = lanes.begin(); next > now && lane != lanes.end(); ++lane) {
      if (HasRoom(**lane)) next = now;
    }
  }
  if (options_.rate <= 0) return next;
  // A burst of one second's worth.
  return std::max(next, rate_spent_until_ + absl::Seconds(1 / options_.rate) - absl::Seconds(1));
}

std::shared_ptr<Executor::Task> Executor::Take() {
  const absl::Time now = clock_.Now();
  if (NextStartLocked(now) > now) return nullptr;
  for (size_t level = 0; level < turns_.size(); ++level) {
    std::deque<Lane*>& lanes = turns_[level];
    for (size_t left = lanes.size(); left > 0; --left) {
      Lane* const lane = lanes.front();
      lanes.pop_front();
      std::deque<Ready>& queue = lane->ready[level];
      std::shared_ptr<Task> task;
      while (task == nullptr && !queue.empty() && HasRoom(*lane)) {
        if (queue.front().ticket == queue.front().task->ticket_) task = queue.front().task;
        queue.pop_front();
      }
      if (!queue.empty()) lanes.push_back(lane);
      if (task == nullptr) continue;
      if (options_.rate > 0) {
        rate_spent_until_ = std::max(rate_spent_until_, now) + absl::Seconds(1 / options_.rate);
      }
      Dequeue(*task);
      CountRunning(*task, *lane, 1);
      return task;
    }
  }
  return nullptr;
}

void Executor::CountRunning(Task& task, Lane& lane, int change) {
  task.running_ = change > 0;
  lane.running += change;
  *lane.running_in_family += change;
  running_ += change;
}

void Executor::Execute(std::shared_ptr<Task> task) {
  Lane& lane = *task->lane_;  // It may be scheduled into another meanwhile.
  mu_.unlock();
  // Whatever one task throws must not end the others.
  try {
    task->Run();
  } catch (const std::exception&) {
    LogError("A task failed on data of an unexpected type");
  }
  mu_.lock();
  CountRunning(*task, lane, -1);
  if (task->queue_ == Task::Queue::kAfterRun) Enqueue(std::move(task));
}

bool Executor::RunOne() {
  const absl::MutexLock lock(mu_);
  std::shared_ptr<Task> task = Take();
  if (task == nullptr) return false;
  Execute(std::move(task));
  return true;
}

// Only if it would oversleep: waking a thread costs more than many tasks do.
void Executor::AlertTimekeeper() {
  if (!timekeeper_wakes_) return;
  const absl::Time next = NextStartLocked(clock_.Now());
  if (next >= *timekeeper_wakes_) return;
  timekeeper_wakes_ = next;
  timekeeper_.Signal();
}

// Threads are made only when all are busy, since each keeps a stack and a malloc cache.
void Executor::FindTimekeeper(const std::stop_token& stop) {
  if (idle_workers_ > 0) {
    --idle_workers_;
    idle_.Signal();
  } else if (std::ssize(threads_) + 1 < options_.workers && std::ssize(threads_) < running_) {
    threads_.emplace_back([this, stop] { Work(stop); });
  }
}

void Executor::Work(const std::stop_token& stop) {
  const absl::MutexLock lock(mu_);
  while (!stop.stop_requested()) {
    if (std::shared_ptr<Task> task = Take()) {
      timekeeper_wakes_ ? AlertTimekeeper() : FindTimekeeper(stop);
      Execute(std::move(task));
    } else if (timekeeper_wakes_) {
      AlertTimekeeper();
      ++idle_workers_;
      idle_.Wait(&mu_);
    } else {
      const absl::Time now = clock_.Now();
      const absl::Time next = NextStartLocked(now);
      timekeeper_wakes_ = next;
      timekeeper_.WaitWithTimeout(&mu_, next - now);
      timekeeper_wakes_.reset();
    }
  }
}

void Executor::Run(const std::stop_token& stop) {
  const std::stop_callback wake_all(stop, [this] {
    const absl::MutexLock lock(mu_);
    timekeeper_.SignalAll();
    idle_.SignalAll();
  });
  Work(stop);
  std::vector<std::jthread> finishing;
  const absl::MutexLock lock(mu_);
  finishing.swap(threads_);
}

absl::Time Executor::NextStart() {
  const absl::MutexLock lock(mu_);
  return NextStartLocked(clock_.Now());
}

int Executor::Backlog() const {
  const absl::MutexLock lock(mu_);
  return ready_ + running_;
}

}  // namespace frugal
