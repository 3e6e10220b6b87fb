// What one object has learned about a person that the objects of other kinds must respect.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/synchronization/mutex.h"

namespace frugal::github {

// Logins ignore case. Thread-safe.
class Roster {
 public:
  enum class Fact : uint8_t {
    kDeparted,  // They were seen in the organisation, or invited to it, and have gone.
    kDeclared,  // A Membership manages them.
  };

  void Set(Fact fact, std::string_view login, bool holds) {
    const absl::MutexLock lock(mu_);
    if (holds) {
      facts_.emplace(fact, absl::AsciiStrToLower(login));
    } else {
      facts_.erase({fact, absl::AsciiStrToLower(login)});
    }
  }

  bool Has(Fact fact, std::string_view login) const {
    const absl::MutexLock lock(mu_);
    return facts_.contains({fact, absl::AsciiStrToLower(login)});
  }

 private:
  mutable absl::Mutex mu_;
  absl::flat_hash_set<std::pair<Fact, std::string>> facts_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::github
