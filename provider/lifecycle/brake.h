// Holds deletions, and repairs of disappearances, that come too thick to be meant. No I/O.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "provider/lifecycle/safeguards.h"
#include "provider/schema/schema.h"

namespace frugal::lifecycle {

struct Verdict {
  enum class Type : uint8_t { kGo, kWait, kHold };

  Type type = Type::kGo;
  absl::Time at;       // For kWait, when to ask again. For kHold, when it was noticed.
  std::string reason;  // For kHold, such as "12 of kind Team are ...".
};

// One for each API group. Thread-safe.
class Brake {
 public:
  // What is alike is judged together once none has arrived for this long, or the first has waited
  // the longest.
  static constexpr absl::Duration kQuiet = absl::Seconds(3);
  static constexpr absl::Duration kLongestGathering = absl::Seconds(10);

  // One object's resource.
  struct Case {
    std::string account;  // From KeyOf.
    const schema::Schema* kind = nullptr;
    std::string uid;
    int links = 0;  // How many links go, for a kind that stands for many.
  };

  static std::string KeyOf(const sdk::Account& account);

  // What the watch shows: how many objects manage a resource, and which are being deleted.
  void CountManaged(std::string_view account, const schema::Schema& kind, int change)
      ABSL_LOCKS_EXCLUDED(mu_);
  void Announce(const Case& deletion, bool held, absl::Time now) ABSL_LOCKS_EXCLUDED(mu_);
  // The object has gone, or no longer asks for a deletion.
  void Forget(std::string_view account, std::string_view uid) ABSL_LOCKS_EXCLUDED(mu_);

  // A deletion that may go is counted from then on.
  Verdict JudgeDeletion(const Case& deletion, std::string_view config, const Safeguards& safeguards,
                        absl::Time requested, absl::Time now) ABSL_LOCKS_EXCLUDED(mu_);
  // The deletions that were let through outlive a restart in their config's status.
  json::array RecentDeletions(std::string_view config, const Safeguards& safeguards,
                              absl::Time now) const ABSL_LOCKS_EXCLUDED(mu_);
  void Recall(std::string_view config, const json::array& recent) ABSL_LOCKS_EXCLUDED(mu_);

  // For a bound resource that is confirmed missing, until it has Returned.
  Verdict JudgeRecreation(const Case& missing, absl::Time now) ABSL_LOCKS_EXCLUDED(mu_);
  void Returned(std::string_view account, std::string_view uid) ABSL_LOCKS_EXCLUDED(mu_);

 private:
  enum class State : uint8_t { kGathering, kPassed, kHeld, kOver };
  struct Member {
    const schema::Schema* kind = nullptr;
    absl::Time arrived;
    State state = State::kGathering;
    int weight = 1;
  };
  struct Burst {
    void Join(absl::Time now);
    absl::Time closes() const { return std::min(last + kQuiet, first + kLongestGathering); }
    // Gives the verdict to all that were gathered.
    void Close(bool hold);

    absl::flat_hash_map<std::string, Member> members;  // By UID.
    absl::Time first = absl::InfinitePast();
    absl::Time last = absl::InfinitePast();
    bool open = false;
    // The burst before was held, and this one came hard on its heels.
    bool follows_hold = false;
    std::string reason;
  };
  struct Estate {
    absl::flat_hash_map<const schema::Schema*, int> managed;
    Burst deletions;
    absl::flat_hash_map<const schema::Schema*, Burst> disappearances;
  };
  struct Deletion {
    absl::Time time;
    std::string kind;  // Empty in format version 1, which kept only those that counted.
    std::string account;
    std::string config;
  };

  std::string Excess(const Estate& estate, const Case& deletion, const Safeguards& safeguards,
                     bool supposing_all, absl::Time now) const ABSL_SHARED_LOCKS_REQUIRED(mu_);
  Verdict JudgeByDefault(Estate& estate, const Case& deletion, const Safeguards& safeguards,
                         absl::Time now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  mutable absl::Mutex mu_;
  absl::flat_hash_map<std::string, Estate> estates_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<std::string, Deletion> history_ ABSL_GUARDED_BY(mu_);  // By UID.
};

}  // namespace frugal::lifecycle
