#include "provider/lifecycle/brake.h"

#include <map>
#include <ranges>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "provider/base/clock.h"

namespace frugal::lifecycle {
namespace {

constexpr absl::Duration kPeriod = absl::Hours(1);
constexpr int kMostDeletions = 100;
constexpr int kFew = 10;
constexpr int kFewLinks = 25;
// Collections are polled one after another, so what vanishes together is noticed over some time.
constexpr absl::Duration kDisappearancePeriod = absl::Minutes(10);
// Several times what any config's limit lets through.
constexpr size_t kLongestHistory = 10'000;

bool TooMany(const schema::Schema& kind, int deleted, int managed) {
  const options::v1::Resource& limits = *kind.options;
  const int few = limits.has_few_deletions() ? limits.few_deletions()
                  : kind.link                ? kFewLinks
                                             : kFew;
  return deleted > (limits.has_most_deletions() ? limits.most_deletions() : kMostDeletions) ||
         (deleted > few && 4 * deleted > managed);
}

}  // namespace

std::string Brake::KeyOf(const sdk::Account& account) {
  return account.owner_id.empty() ? account.Name()
                                  : absl::StrCat(account.server, "/", account.owner_id);
}

void Brake::Burst::Join(absl::Time now) {
  const bool after_pause = now > last + kQuiet;
  if (after_pause) follows_hold = false;
  if (after_pause || !open) first = now;
  open = true;
  last = now;
}

void Brake::Burst::Close(bool hold) {
  for (auto& [uid, member] : members) {
    if (member.state == State::kGathering) member.state = hold ? State::kHeld : State::kPassed;
  }
  open = false;
  follows_hold = hold;
}

void Brake::CountManaged(std::string_view account, const schema::Schema& kind, int change) {
  const absl::MutexLock lock(mu_);
  auto& managed = estates_[account].managed;
  managed[&kind] += change;
  if (managed[&kind] == 0) managed.erase(&kind);
  if (managed.empty()) estates_.erase(account);
}

void Brake::Announce(const Case& deletion, bool held, absl::Time now) {
  const absl::MutexLock lock(mu_);
  if (history_.contains(deletion.uid)) return;
  Burst& burst = estates_[deletion.account].deletions;
  const auto [member, is_new] = burst.members.try_emplace(deletion.uid, deletion.kind, now);
  if (held) {
    member->second.state = State::kHeld;
  } else if (is_new) {
    burst.Join(now);
  }
}

void Brake::Forget(std::string_view account, std::string_view uid) {
  const absl::MutexLock lock(mu_);
  const auto estate = estates_.find(account);
  if (estate == estates_.end()) return;
  estate->second.deletions.members.erase(uid);
  for (auto& [kind, burst] : estate->second.disappearances) burst.members.erase(uid);
}

// Says which kind is over its limit, or would be if all of its objects were deleted.
std::string Brake::Excess(const Estate& estate, const Case& deletion, const Safeguards& safeguards,
                          bool supposing_all, absl::Time now) const {
  absl::flat_hash_map<std::string_view, int> gone;
  for (const auto& [uid, past] : history_) {
    if (past.account == deletion.account && past.time > now - kPeriod) ++gone[past.kind];
  }
  absl::flat_hash_map<const schema::Schema*, int> waiting;
  for (const auto& [uid, member] : estate.deletions.members) {
    // Supposing all, each object counts once among those managed already.
    if (member.arrived > now - kPeriod)
      waiting[member.kind] += member.weight - (supposing_all ? 1 : 0);
  }
  std::string worst;
  // An Inventory removes resources of kinds that no object manages.
  absl::flat_hash_map<const schema::Schema*, int> kinds = estate.managed;
  for (const auto& [kind, count] : waiting) kinds.try_emplace(kind);
  for (const auto& [kind, managed] : kinds) {
    const std::string& name = kind->resource.kind;
    if (safeguards.DeletionsOf(name) != Safeguards::Counted::kByDefault ||
        !TooMany(*kind, gone[name] + waiting[kind] + (supposing_all ? managed : 0),
                 gone[name] + managed)) {
      continue;
    }
    if (worst.empty() || name < worst) worst = name;
  }
  return worst;
}

Verdict Brake::JudgeByDefault(Estate& estate, const Case& deletion, const Safeguards& safeguards,
                              absl::Time now) {
  Burst& burst = estate.deletions;
  // Nothing says when an update no longer asks for the removals that were held.
  absl::erase_if(burst.members, [&](const auto& each) {
    return each.second.arrived < now - kPeriod && each.first != deletion.uid &&
           absl::StrContains(each.first, '/');
  });
  const auto [found, is_new] = burst.members.try_emplace(deletion.uid, deletion.kind, now);
  if (is_new) burst.Join(now);
  Member& member = found->second;
  member.weight = std::max(1, deletion.links);
  if (member.state == State::kGathering) {
    // Where no limit can be reached, there is nothing to wait for. How many links the other sets
    // stand for is known only once they ask.
    if (deletion.links == 0 &&
        Excess(estate, deletion, safeguards, /*supposing_all=*/true, now).empty())
      return {};
    if (now < burst.closes()) return {Verdict::Type::kWait, burst.closes()};
    const std::string kind = Excess(estate, deletion, safeguards, /*supposing_all=*/false, now);
    if (!kind.empty()) {
      burst.reason = absl::StrCat("it is one of too many in an hour: the limit for ", kind,
                                  " has been passed");
    }
    burst.Close(!kind.empty() || burst.follows_hold);
  }
  if (member.state != State::kHeld) return {};
  return {Verdict::Type::kHold, member.arrived, burst.reason};
}

Verdict Brake::JudgeDeletion(const Case& deletion, std::string_view config,
                             const Safeguards& safeguards, absl::Time requested, absl::Time now) {
  const std::string& kind = deletion.kind->resource.kind;
  const Safeguards::Counted counted = safeguards.DeletionsOf(kind);
  const absl::MutexLock lock(mu_);
  if (counted == Safeguards::Counted::kNot || history_.contains(deletion.uid)) return {};
  Estate& estate = estates_[deletion.account];
  if (counted == Safeguards::Counted::kByDefault) {
    Verdict verdict = JudgeByDefault(estate, deletion, safeguards, now);
    if (verdict.type != Verdict::Type::kGo) return verdict;
  } else {
    // The period ends when the deletion was requested, so waiting does not end a hold.
    const Safeguards::DeletionLimit& limit = safeguards.deletion_limit();
    const int64_t before = std::ranges::count_if(history_, [&](const auto& entry) {
      const Deletion& past = entry.second;
      return past.config == config && past.time > requested - limit.period &&
             (past.kind.empty() || safeguards.DeletionsOf(past.kind) == counted);
    });
    if (before + std::max(1, deletion.links) > limit.count) {
      return {Verdict::Type::kHold, requested,
              absl::StrFormat("the config's spec.deletionLimit (%d in %s) has been reached",
                              limit.count, absl::FormatDuration(limit.period))};
    }
  }
  estate.deletions.members.erase(deletion.uid);
  for (int link = 0; link < std::max(1, deletion.links); ++link) {
    if (history_.size() >= kLongestHistory) {
      history_.erase(
          std::ranges::min_element(history_, {}, [](auto& each) { return each.second.time; }));
    }
    history_[link == 0 ? deletion.uid : absl::StrCat(deletion.uid, "#", link)] = {
        now, kind, deletion.account, std::string(config)};
  }
  return {};
}

json::array Brake::RecentDeletions(std::string_view config, const Safeguards& safeguards,
                                   absl::Time now) const {
  const absl::MutexLock lock(mu_);
  std::map<std::pair<absl::Time, std::string_view>, const Deletion*> newest_last;
  for (const auto& [uid, past] : history_) {
    if (past.config == config) newest_last[{past.time, uid}] = &past;
  }
  json::array recent;
  int64_t own = 0;
  for (const auto& [key, past] : newest_last | std::views::reverse) {
    // What a config's own limit counted is kept however old, since a held deletion may be as old.
    const bool by_own_limit = past->kind.empty() || safeguards.DeletionsOf(past->kind) ==
                                                        Safeguards::Counted::kByOwnLimit;
    if (by_own_limit ? ++own > safeguards.deletion_limit().count : past->time <= now - kPeriod)
      continue;
    recent.push_back(json::object{{"uid", key.second},
                                  {"time", FormatTimestamp(past->time)},
                                  {"kind", past->kind},
                                  {"account", past->account}});
  }
  std::ranges::reverse(recent);
  return recent;
}

void Brake::Recall(std::string_view config, const json::array& recent) {
  const absl::MutexLock lock(mu_);
  for (const JsonView past : recent) {
    if (history_.contains(past["uid"].text())) continue;
    history_[past["uid"].text()] = {ParseTimestamp(past["time"].text()), past["kind"].id(),
                                    past["account"].id(), std::string(config)};
  }
}

Verdict Brake::JudgeRecreation(const Case& missing, absl::Time now) {
  const absl::MutexLock lock(mu_);
  Estate& estate = estates_[missing.account];
  if (const auto managed = estate.managed.find(missing.kind);
      managed == estate.managed.end() || managed->second <= kFew) {
    return {};
  }
  Burst& burst = estate.disappearances[missing.kind];
  Member& member =
      burst.members.try_emplace(missing.uid, missing.kind, now, State::kOver).first->second;
  if (member.state == State::kOver) {
    member = {missing.kind, now};
    burst.Join(now);
  }
  if (member.state == State::kGathering) {
    if (now < burst.closes()) return {Verdict::Type::kWait, burst.closes()};
    burst.Close(std::ranges::count_if(burst.members, [&](const auto& other) {
                  return other.second.arrived > now - kDisappearancePeriod;
                }) > kFew);
  }
  if (member.state != State::kHeld) return {};
  return {Verdict::Type::kHold, member.arrived,
          absl::StrFormat("more than %d resources of this kind vanished together", kFew)};
}

void Brake::Returned(std::string_view account, std::string_view uid) {
  const absl::MutexLock lock(mu_);
  const auto estate = estates_.find(account);
  if (estate == estates_.end()) return;
  for (auto& [kind, burst] : estate->second.disappearances) {
    const auto member = burst.members.find(uid);
    if (member == burst.members.end()) continue;
    // One that was made again still counts towards those that vanish just after it.
    if (member->second.state == State::kPassed) member->second.state = State::kOver;
    if (member->second.state != State::kOver) burst.members.erase(member);
  }
}

}  // namespace frugal::lifecycle
