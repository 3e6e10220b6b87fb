// Which object owns which external resource, among the objects of one kind.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/synchronization/mutex.h"

namespace frugal::lifecycle {

class Claimant {
 public:
  virtual ~Claimant() = default;
  virtual const std::string& key() const = 0;
  // Is called with a lock held, so it only schedules work.
  virtual void Wake() = 0;
};

// The hash under which a binding's locator is claimed.
size_t IdClaim(std::string_view locator);

// What an object lays claim to. An empty one withdraws.
struct Stake {
  size_t id = 0;  // Zero if the resource does not exist.
  // Hashes of the other names that it goes by, such as its natural key.
  absl::InlinedVector<size_t, 2> names;
  // False for an object that only waits for the resource.
  bool may_hold = false;
  // Takes it from a holder that has offered it, or whose credential is disproved.
  enum class Taking : uint8_t { kNo, kAsOffered, kFromDisproved } taking = Taking::kNo;
  // The API refused this object's last write as forbidden.
  bool disproved = false;
};

struct Standing {
  std::optional<std::string> rival;  // The key of another object that holds it.
  bool rival_disproved = false;
  // Set while the resource is on offer, to the hash of its owner's credential.
  std::optional<size_t> offer;
  bool inherited = false;
  // There is evidence that our credential may write there. The driver fills this in.
  bool proven = false;
};

struct Succession {
  std::optional<std::string> heir;    // Another object holds the resource now.
  bool heir_unsaved = false;          // It has yet to record that. The driver fills this in.
  std::optional<std::string> waiter;  // One names it, and has not taken it.
  // Objects have arrived that may turn out to want it. The driver fills this in.
  bool unexamined = false;
};

// Thread-safe. Nothing here is stored: after a restart, owners are known by their bindings.
class Claims {
 public:
  // Replaces the claimant's earlier stake. If another holds any of its names, it waits, and is
  // woken when that changes.
  Standing Claim(Claimant& claimant, const Stake& stake) ABSL_LOCKS_EXCLUDED(mu_);
  void Withdraw(Claimant& claimant) { Claim(claimant, {}); }

  // Offers the resource `id` to those who wait for it under any of its names, or of `intents`. The
  // owner is woken when one of them gives up or takes it. With no `credential`, closes the offer.
  Succession Offer(Claimant& owner, size_t id, const std::vector<size_t>& intents,
                   std::optional<size_t> credential) ABSL_LOCKS_EXCLUDED(mu_);

 private:
  using Names = absl::InlinedVector<size_t, 2>;
  struct Entry {
    Names names;
    bool disproved = false;
    bool inherited = false;
  };

  Claimant* HolderOf(size_t name) const ABSL_SHARED_LOCKS_REQUIRED(mu_);
  void Leave(Claimant& claimant, const Names& still_held, const Names& still_awaited)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Unwatch(const Claimant& owner) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  absl::Mutex mu_;
  absl::flat_hash_map<const Claimant*, Entry> entries_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<size_t, Claimant*> holders_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<size_t, std::vector<Claimant*>> waiters_ ABSL_GUARDED_BY(mu_);
  // An offer outlives its owner for as long as someone waits for the ID.
  absl::flat_hash_map<size_t, size_t> offers_ ABSL_GUARDED_BY(mu_);
  // The owners that are to hear when a waiter leaves.
  absl::flat_hash_map<const Claimant*, std::vector<Claimant*>> watchers_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<const Claimant*, const Claimant*> watched_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::lifecycle
