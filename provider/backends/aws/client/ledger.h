// What one session remembers about its account, where IAM cannot say or a listing may be behind.
#pragma once

#include <atomic>
#include <set>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace frugal::iam {

// Thread-safe.
class Ledger {
 public:
  // Records whether an object manages `part` (an inline policy's name, or a managed policy's ARN)
  // of a role. IAM cannot tag either, and deleting the role must know which are ours.
  void SetManaged(std::string_view role_id, std::string_view part, bool managed)
      ABSL_LOCKS_EXCLUDED(mu_);
  bool IsManaged(std::string_view role_id, std::string_view part) const ABSL_LOCKS_EXCLUDED(mu_);

  // Holds a place for `role` until listings show it. False if the `listed` roles of `ns` and the
  // places held for others already come to `most`.
  bool Reserve(const std::string& ns, const std::string& role, std::set<std::string> listed,
               int most, absl::Time now) ABSL_LOCKS_EXCLUDED(mu_);
  void Release(const std::string& ns, const std::string& role) ABSL_LOCKS_EXCLUDED(mu_);

  // No listing has the tags of a policy or an instance profile. They take turns, so that a poll
  // reads about ten.
  bool IsTurnOf(const std::string& name) ABSL_LOCKS_EXCLUDED(mu_);
  void Forget(const std::string& name) ABSL_LOCKS_EXCLUDED(mu_);

  // How many items to ask for at once. It shrinks for good when a page takes too long.
  std::atomic<int> page_size = 1000;

 private:
  mutable absl::Mutex mu_;
  absl::flat_hash_set<std::string> managed_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<std::string, absl::flat_hash_map<std::string, absl::Time>> reserved_
      ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<std::string, size_t> turns_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::iam
