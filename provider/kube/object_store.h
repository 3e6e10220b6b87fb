// The contents of a Cache, apart from the I/O that fills it.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "provider/kube/cache.h"
#include "provider/kube/packed_text.h"

namespace frugal::kube {

// Merges lists, watch events and the replies to our own writes, so that an object never moves back
// in time. Thread-safe. Versions are ordered as the numbers that they are.
class ObjectStore : public Cache {
 public:
  explicit ObjectStore(CacheOptions options) : options_(std::move(options)) {}

  CacheState state() const override { return state_; }
  absl::Status error() const override;
  std::optional<json::object> Get(std::string_view key) const override;
  void Store(json::object object) override;

  // A list updates objects in place, so it needs no second copy of the cache. What it did not name
  // is removed only when it has ended, so a list that fails halfway removes nothing.
  void BeginList();
  void Listed(json::object object);
  void EndList(std::string_view version);

  // Watch events.
  void Changed(json::object object);
  void Deleted(JsonView object);

  // Removes everything: the resource itself is gone.
  void MarkAbsent();
  void SetError(absl::Status error);
  // Waits for a callback in progress; none runs afterwards.
  void Close();

  const CacheOptions& options() const { return options_; }

 private:
  struct StoredObject {
    PackedText text;
    uint64_t version = 0;
    size_t uid_hash = 0;
    uint32_t list = 0;     // The latest list that had begun when this was last seen.
    bool is_ours = false;  // Only our write has shown this version so far.
  };
  enum class Source : uint8_t { kList, kWatch, kOurWrite };

  void Put(json::object object, Source source) ABSL_EXCLUSIVE_LOCKS_REQUIRED(write_mu_);
  void Erase(const Key& key) ABSL_EXCLUSIVE_LOCKS_REQUIRED(write_mu_);
  void Sweep(uint64_t list_version) ABSL_EXCLUSIVE_LOCKS_REQUIRED(write_mu_);
  void SetState(CacheState state) ABSL_EXCLUSIVE_LOCKS_REQUIRED(write_mu_);
  void Reduce(json::object& object) const;

  const CacheOptions options_;
  std::atomic<CacheState> state_ = CacheState::kLoading;

  // Held across a change and its callback, which keeps callbacks in order.
  absl::Mutex write_mu_;
  TextPacker packer_ ABSL_GUARDED_BY(write_mu_);
  uint32_t list_ ABSL_GUARDED_BY(write_mu_) = 0;
  // Everything up to this version, deletions included, has been applied.
  uint64_t complete_to_ ABSL_GUARDED_BY(write_mu_) = 0;
  bool closed_ ABSL_GUARDED_BY(write_mu_) = false;

  // Never held during a callback, which may read.
  mutable absl::Mutex mu_ ABSL_ACQUIRED_AFTER(write_mu_);
  absl::flat_hash_map<Key, StoredObject> entries_ ABSL_GUARDED_BY(mu_);
  absl::Status error_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::kube
