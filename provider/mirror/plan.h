// Compares a list with a Mirror's children, and says what to write and what to report. No I/O.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/mirror/children.h"
#include "provider/mirror/spec.h"
#include "provider/observe/reader.h"

namespace frugal::mirror {

// The most children that one round writes, so that a large Mirror shows progress and takes turns.
// Each round plans them all again, so the rounds grow rather than their number.
constexpr size_t RoundSize(size_t children) { return std::max<size_t>(100, children / 10); }

// In the memo: the ledger.
inline constexpr std::string_view kJobs = "jobs";

struct ChildWrite {
  ChildAction action = ChildAction::kCreate;
  ChildKey child;
  std::string uid;        // Of the child as it is; empty for a create.
  Wanted wanted;          // Empty for a delete.
  bool reshapes = false;  // An apply that may have to remove fields.
  bool follows = false;   // It needs the step before it to have worked.
};

struct Plan {
  std::vector<ChildWrite> steps;  // One round.
  // Every child whose removal the brake allows, in this round or a later one.
  absl::flat_hash_set<std::string> doomed_uids;
  absl::flat_hash_set<std::string> wanted_names;

  int64_t desired = 0;
  int64_t ready = 0;
  int64_t succeeded = 0;
  int64_t failed = 0;
  // By child or item: what the Mirror cannot do, and what went wrong in a child.
  std::map<std::string, std::string> errors;
  std::map<std::string, std::string> failures;
  std::optional<Hold> hold;
  absl::Time retry_at = absl::InfiniteFuture();
};

struct Target {
  const kube::Resource* kind = nullptr;
  const kube::Cache* cache = nullptr;
};

struct Situation {
  const MirrorSpec& spec;
  std::vector<Target> targets;  // One for each template.
  const Traces& traces;         // Of any kind.
  const Notes& notes;
  absl::Time now;
  bool in_rounds = true;
};

// `items` is a complete list. Brings the record of finished Jobs and of a hold in `memo` up to
// date.
absl::StatusOr<Plan> MakePlan(const Situation& situation, const std::vector<observe::Record>& items,
                              json::object& memo);

}  // namespace frugal::mirror
