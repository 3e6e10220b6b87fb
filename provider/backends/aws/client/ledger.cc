#include "provider/backends/aws/client/ledger.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace frugal::iam {
namespace {

// Longer than a create and the lag of the listings after it.
constexpr absl::Duration kReservedFor = absl::Minutes(2);
constexpr size_t kTurnsInAPoll = 10;

std::string PartKey(std::string_view role_id, std::string_view part) {
  return absl::StrCat(role_id, " ", absl::AsciiStrToLower(part));
}

}  // namespace

void Ledger::SetManaged(std::string_view role_id, std::string_view part, bool managed) {
  const absl::MutexLock lock(mu_);
  if (managed) {
    managed_.insert(PartKey(role_id, part));
  } else {
    managed_.erase(PartKey(role_id, part));
  }
}

bool Ledger::IsManaged(std::string_view role_id, std::string_view part) const {
  const absl::MutexLock lock(mu_);
  return managed_.contains(PartKey(role_id, part));
}

bool Ledger::Reserve(const std::string& ns, const std::string& role, std::set<std::string> listed,
                     int most, absl::Time now) {
  const absl::MutexLock lock(mu_);
  auto& places = reserved_[ns];
  absl::erase_if(places, [&](const auto& placeholders) { return placeholders.second <= now; });
  for (const auto& [name, until] : places) listed.insert(name);
  listed.erase(role);
  if (std::cmp_greater_equal(listed.size(), most)) return false;
  places[role] = now + kReservedFor;
  return true;
}

void Ledger::Release(const std::string& ns, const std::string& role) {
  const absl::MutexLock lock(mu_);
  const auto places = reserved_.find(ns);
  if (places == reserved_.end()) return;
  places->second.erase(role);
  if (places->second.empty()) reserved_.erase(places);
}

bool Ledger::IsTurnOf(const std::string& name) {
  const absl::MutexLock lock(mu_);
  size_t& turn = turns_.try_emplace(name, turns_.size()).first->second;
  return turn++ % ((turns_.size() + kTurnsInAPoll - 1) / kTurnsInAPoll) == 0;
}

void Ledger::Forget(const std::string& name) {
  const absl::MutexLock lock(mu_);
  turns_.erase(name);
}

}  // namespace frugal::iam
