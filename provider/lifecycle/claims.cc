#include "provider/lifecycle/claims.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/hash/hash.h"

namespace frugal::lifecycle {

size_t IdClaim(std::string_view locator) { return locator.empty() ? 0 : absl::HashOf(locator) | 1; }

Claimant* Claims::HolderOf(size_t name) const {
  const auto holder = holders_.find(name);
  return holder == holders_.end() ? nullptr : holder->second;
}

void Claims::Unwatch(const Claimant& owner) {
  const auto watched = watched_.extract(&owner);
  const auto watchers = watched ? watchers_.find(watched.mapped()) : watchers_.end();
  if (watchers == watchers_.end()) return;
  std::erase(watchers->second, &owner);
  if (watchers->second.empty()) watchers_.erase(watchers);
}

void Claims::Leave(Claimant& claimant, const Names& still_held, const Names& still_awaited) {
  const auto entry = entries_.find(&claimant);
  if (entry == entries_.end()) return;
  for (const size_t name : entry->second.names) {
    const bool frees = HolderOf(name) == &claimant && !absl::c_linear_search(still_held, name);
    if (frees) holders_.erase(name);
    if (const auto waiters = waiters_.find(name); waiters != waiters_.end()) {
      if (!absl::c_linear_search(still_awaited, name) &&
          std::erase(waiters->second, &claimant) > 0) {
        if (auto watchers = watchers_.extract(&claimant)) {
          std::ranges::for_each(watchers.mapped(), &Claimant::Wake);
        }
      }
      if (frees) std::ranges::for_each(waiters->second, &Claimant::Wake);
      if (waiters->second.empty()) waiters_.erase(waiters);
    }
    if (!holders_.contains(name) && !waiters_.contains(name)) offers_.erase(name);
  }
}

Standing Claims::Claim(Claimant& claimant, const Stake& stake) {
  Names names = stake.names;
  if (stake.id != 0) names.insert(names.begin(), stake.id);

  const absl::MutexLock lock(mu_);
  Standing standing;
  for (const size_t name : names) {
    const Claimant* const holder = HolderOf(name);
    if (holder == nullptr || holder == &claimant || standing.rival) continue;
    standing.rival = holder->key();
    standing.rival_disproved = entries_.at(holder).disproved;
  }
  // Holding the ID outranks someone who holds only the natural key.
  const bool holds_id = HolderOf(stake.id) == &claimant;
  if (const auto offer = offers_.find(stake.id); offer != offers_.end() && !holds_id) {
    standing.offer = offer->second;
  }
  const bool inherited = holds_id ? entries_.at(&claimant).inherited && !stake.may_hold
                                  : standing.offer && stake.taking == Stake::Taking::kAsOffered;
  const bool holds = inherited || stake.taking == Stake::Taking::kFromDisproved ||
                     (stake.may_hold && (holds_id || !standing.rival));

  Leave(claimant, holds ? names : Names(), holds ? Names() : names);
  if (names.empty()) {
    entries_.erase(&claimant);
    Unwatch(claimant);
    return {};
  }
  entries_[&claimant] = {names, stake.disproved, inherited};
  for (const size_t name : names) {
    if (holds) {
      Claimant* const before = std::exchange(holders_[name], &claimant);
      if (before != nullptr && before != &claimant) before->Wake();
    } else if (std::vector<Claimant*>& waiters = waiters_[name];
               !absl::c_linear_search(waiters, &claimant)) {
      waiters.push_back(&claimant);
    }
  }
  if (!holds) return standing;
  if (!holds_id) offers_.erase(stake.id);
  return {.inherited = inherited};
}

Succession Claims::Offer(Claimant& owner, size_t id, const std::vector<size_t>& intents,
                         std::optional<size_t> credential) {
  const absl::MutexLock lock(mu_);
  Unwatch(owner);
  const Claimant* const holder = HolderOf(id);
  if (holder != &owner) return holder != nullptr ? Succession{.heir = holder->key()} : Succession();

  std::vector<size_t> names(entries_.at(&owner).names.begin(), entries_.at(&owner).names.end());
  names.insert(names.end(), intents.begin(), intents.end());
  const auto awaited = std::ranges::find_if(
      names, [&](size_t name) ABSL_NO_THREAD_SAFETY_ANALYSIS { return waiters_.contains(name); });
  if (awaited == names.end() || !credential) {
    offers_.erase(id);
    return {};
  }
  const std::vector<Claimant*>& waiters = waiters_.at(*awaited);
  if (offers_.insert_or_assign(id, *credential).second) {
    std::ranges::for_each(waiters, &Claimant::Wake);
  }
  watchers_[waiters.front()].push_back(&owner);
  watched_[&owner] = waiters.front();
  return {.waiter = waiters.front()->key()};
}

}  // namespace frugal::lifecycle
