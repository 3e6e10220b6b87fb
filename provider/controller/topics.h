// Who is waiting to hear of what: a Secret, or the target of a reference.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"

namespace frugal::controller {

class Listener {
 public:
  virtual ~Listener() = default;
  // May be called with any lock held, so it only schedules work.
  virtual void Wake() = 0;
};

// Thread-safe.
class Topics {
 public:
  // One pass's interests. Listen before reading, so that no change slips between the two. On
  // destruction the listener is left with just what it asked for since the last StartOver.
  class Interests {
   public:
    Interests(Topics& topics, Listener& listener) : topics_(topics), listener_(listener) {}
    Interests(const Interests&) = delete;
    Interests& operator=(const Interests&) = delete;
    ~Interests() { topics_.Keep(listener_, current_); }

    void Listen(const std::string& topic);
    void StartOver() { current_.clear(); }

   private:
    Topics& topics_;
    Listener& listener_;
    absl::flat_hash_set<std::string> current_;
  };

  // `on_unheard` is called when a topic loses its last listener.
  explicit Topics(std::function<void(const std::string&)> on_unheard = nullptr)
      : on_unheard_(std::move(on_unheard)) {}

  void Notify(std::string_view topic) ABSL_LOCKS_EXCLUDED(mu_);
  void Forget(Listener& listener) ABSL_LOCKS_EXCLUDED(mu_) { Keep(listener, {}); }

 private:
  void Keep(Listener& listener, const absl::flat_hash_set<std::string>& topics)
      ABSL_LOCKS_EXCLUDED(mu_);

  const std::function<void(const std::string&)> on_unheard_;
  absl::Mutex mu_;
  absl::flat_hash_map<std::string, absl::flat_hash_set<Listener*>> listeners_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<Listener*, std::vector<std::string>> topics_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::controller
