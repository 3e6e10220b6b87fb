// The children of all Mirrors: one watch for each kind in use, and an index by owner.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "provider/base/clock.h"
#include "provider/kube/cache.h"
#include "provider/mirror/child.h"

namespace frugal::mirror {

// What the watch last showed of a child. A Job's trace outlives it for a while, so that an outcome
// is not lost if the Job is cleaned up before its Mirror looks.
struct Trace {
  bool present() const { return gone_at == absl::InfiniteFuture(); }

  std::string uid;
  std::string item;
  std::string revision;
  Health health;
  bool job = false;
  bool expires = false;  // It has `ttlSecondsAfterFinished`.
  bool terminating = false;
  absl::Time gone_at = absl::InfiniteFuture();
};

// One of the allowed kinds, and a name.
using ChildKey = std::pair<const kube::Resource*, std::string>;
using Traces = std::map<ChildKey, Trace>;

enum class ChildAction : uint8_t { kCreate, kApply, kApplyOrReplace, kReplace, kDelete };

// What came of a Mirror's own writes to one child.
struct Note {
  std::string hash;  // Of the wanted child that the rest is about. Empty for a removal.
  // The fingerprint of what the API server made of it, with its defaults and spellings.
  std::string accepted;
  std::string deleted_uid;                    // The watch may not have shown this yet.
  ChildAction action = ChildAction::kCreate;  // The last that was tried.
  std::string failure;                        // Why it must not be repeated before `retry_at`.
  int failures = 0;
  absl::Time retry_at = absl::InfinitePast();
  int writes = 0;  // Since `counted_from`.
  absl::Time counted_from = absl::InfinitePast();
};

// What a Mirror keeps between passes, and only they touch. Losing it costs at most a repeated
// write.
struct Notes {
  std::map<ChildKey, Note> by_child;
  absl::flat_hash_set<std::string> past_brake;  // UIDs whose removal takes several rounds.
  // A second listing has disagreed with the first, so the next is not read before this.
  absl::Time confirm_at = absl::InfinitePast();
};

// How to get the rights that Crossplane does not grant.
std::string RbacRemedy(const kube::Resource& kind);

// Thread-safe. A Mirror is named by "namespace/UID", since an owner reference means nothing in
// another namespace.
class Children {
 public:
  Children(kube::CacheFactory& caches, Clock& clock, std::vector<kube::Resource> kinds);

  absl::StatusOr<const kube::Resource*> Allowed(std::string_view api_version,
                                                std::string_view kind) const;
  // Starts the watch if this is its first use. Fails until the watch has loaded. Never blocks.
  absl::StatusOr<kube::Cache*> Watch(const kube::Resource& kind);

  // From now on `wake` is called when one of the Mirror's children changes.
  std::shared_ptr<Notes> Register(const std::string& mirror, std::function<void()> wake)
      ABSL_LOCKS_EXCLUDED(mu_);
  void Forget(const std::string& mirror) ABSL_LOCKS_EXCLUDED(mu_);
  Traces Of(const std::string& mirror) const ABSL_LOCKS_EXCLUDED(mu_);
  // Drops those traces of departed Jobs for which `drop` is true.
  void DropDeparted(const std::string& mirror,
                    absl::FunctionRef<bool(const ChildKey&, const Trace&)> drop)
      ABSL_LOCKS_EXCLUDED(mu_);

 private:
  struct OwnedChildren {
    Traces traces;
    std::function<void()> wake;
    std::shared_ptr<Notes> notes;  // Null unless registered.
  };
  struct Watched {
    std::once_flag started;
    std::unique_ptr<kube::Cache> cache;
  };

  void Changed(const kube::Resource& kind, const kube::Key& key, const json::object* object)
      ABSL_LOCKS_EXCLUDED(mu_);
  // Returns the Mirror's `wake`.
  std::function<void()> Left(const std::string& mirror, const ChildKey& child)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void WakeAll() ABSL_LOCKS_EXCLUDED(mu_);

  kube::CacheFactory& caches_;
  Clock& clock_;
  const std::vector<kube::Resource> kinds_;

  mutable absl::Mutex mu_;
  absl::flat_hash_map<std::string, OwnedChildren> by_mirror_ ABSL_GUARDED_BY(mu_);
  // By kind and "namespace/name".
  absl::flat_hash_map<ChildKey, std::string> owners_ ABSL_GUARDED_BY(mu_);
  std::vector<Watched> watched_;  // One for each kind. Last, since their callbacks use the rest.
};

}  // namespace frugal::mirror
