#include "provider/kube/object_store.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/numbers.h"

namespace frugal::kube {
namespace {

// Zero if it is not a number, as an extension API server's may not be. Zero is never stale.
uint64_t ParseVersion(std::string_view text) {
  uint64_t version = 0;
  return absl::SimpleAtoi(text, &version) ? version : 0;
}

uint64_t VersionOf(JsonView object) {
  return ParseVersion(object["metadata"]["resourceVersion"].text());
}

}  // namespace

absl::Status ObjectStore::error() const {
  const absl::MutexLock lock(mu_);
  return error_;
}

void ObjectStore::SetError(absl::Status error) {
  const absl::MutexLock lock(mu_);
  error_ = std::move(error);
}

std::optional<json::object> ObjectStore::Get(std::string_view key) const {
  absl::ReleasableMutexLock lock(mu_);
  const auto entry = entries_.find(key);
  if (entry == entries_.end()) return std::nullopt;
  const std::string text = entry->second.text.Unpack();
  lock.Release();
  return ParseJsonObject(text).value();
}

void ObjectStore::Store(json::object object) {
  const absl::MutexLock lock(write_mu_);
  if (VersionOf(object) > complete_to_) Put(std::move(object), Source::kOurWrite);
}

void ObjectStore::BeginList() {
  const absl::MutexLock lock(write_mu_);
  ++list_;
}

void ObjectStore::Listed(json::object object) {
  const absl::MutexLock lock(write_mu_);
  Put(std::move(object), Source::kList);
}

void ObjectStore::EndList(std::string_view version) {
  const absl::MutexLock lock(write_mu_);
  complete_to_ = ParseVersion(version);
  Sweep(complete_to_);
  SetState(CacheState::kSynced);
}

void ObjectStore::Changed(json::object object) {
  const absl::MutexLock lock(write_mu_);
  complete_to_ = std::max(complete_to_, VersionOf(object));
  Put(std::move(object), Source::kWatch);
}

void ObjectStore::Deleted(JsonView object) {
  const Key key = KeyOf(object);
  const uint64_t version = VersionOf(object);
  const absl::MutexLock write_lock(write_mu_);
  complete_to_ = std::max(complete_to_, version);
  {
    const absl::MutexLock lock(mu_);
    const auto entry = entries_.find(key);
    // A later version is a successor that we have just made.
    if (entry == entries_.end() || entry->second.version > version) return;
  }
  Erase(key);
}

void ObjectStore::MarkAbsent() {
  const absl::MutexLock lock(write_mu_);
  ++list_;
  Sweep(std::numeric_limits<uint64_t>::max());
  SetState(CacheState::kAbsent);
}

void ObjectStore::Close() {
  const absl::MutexLock lock(write_mu_);
  closed_ = true;
}

void ObjectStore::Put(json::object object, Source source) {
  const Key key = KeyOf(object);
  StoredObject next = {.version = VersionOf(object),
                       .uid_hash = absl::HashOf(JsonView(object)["metadata"]["uid"].text()),
                       .list = list_,
                       .is_ours = source == Source::kOurWrite};
  bool replaced = false;
  {
    const absl::MutexLock lock(mu_);
    if (const auto found = entries_.find(key); found != entries_.end()) {
      StoredObject& held = found->second;
      replaced = held.uid_hash != next.uid_hash;
      if (!replaced && next.version != 0 && held.version == next.version) {
        held.list = list_;
        held.is_ours &= next.is_ours;
        return;
      }
      // A list outranks all that came before it, even with lower versions: etcd may have been
      // restored from a backup.
      const bool outranked = source == Source::kList && held.list != list_;
      if (held.version > next.version && !outranked) return;
    }
  }
  if (replaced) Erase(key);
  Reduce(object);
  next.text = packer_.Pack(json::serialize(object));
  {
    const absl::MutexLock lock(mu_);
    entries_.insert_or_assign(key, std::move(next));
  }
  if (options_.on_change && !closed_) options_.on_change(key, &object);
}

void ObjectStore::Erase(const Key& key) {
  {
    const absl::MutexLock lock(mu_);
    entries_.erase(key);
  }
  if (options_.on_change && !closed_) options_.on_change(key, nullptr);
}

void ObjectStore::Sweep(uint64_t list_version) {
  std::vector<Key> gone;
  {
    const absl::MutexLock lock(mu_);
    for (const auto& [key, entry] : entries_) {
      if (entry.list != list_ || (entry.is_ours && entry.version <= list_version)) {
        gone.push_back(key);
      }
    }
  }
  for (const Key& key : gone) Erase(key);
}

void ObjectStore::SetState(CacheState state) {
  if (state_.exchange(state) != state && options_.on_state && !closed_) options_.on_state(state);
}

void ObjectStore::Reduce(json::object& object) const {
  json::object& metadata = Child(object, "metadata");
  metadata.erase("managedFields");
  if (JsonView(metadata)["annotations"].is_object()) {
    json::object& annotations = Child(metadata, "annotations");
    annotations.erase("kubectl.kubernetes.io/last-applied-configuration");
    if (annotations.empty()) metadata.erase("annotations");
  }
  if (options_.metadata_only) {
    json::object kept = std::move(metadata);
    object.clear();
    object["metadata"] = std::move(kept);
  }
  // The items of a built-in kind's list come without these.
  object["apiVersion"] = options_.resource.ApiVersion();
  object["kind"] = options_.resource.kind;
  if (options_.trim) options_.trim(object);
}

}  // namespace frugal::kube
