// Which Jobs have run, kept outside the Jobs so that cleaning one up does not run it again. Pure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace frugal::mirror {

// As text it takes 15 bytes for each Job.
class Ledger {
 public:
  enum class Run : char { kStarted = 'r', kSucceeded = 's', kFailed = 'f' };

  explicit Ledger(std::string_view text);

  // Empty unless the Job of this name has run at this revision.
  std::optional<Run> Find(std::string_view name, std::string_view revision) const;
  void Record(std::string_view name, std::string_view revision, Run run);
  void Erase(std::string_view name);
  // Says that the list still has an item for `name`.
  void MarkListed(std::string_view name);

  // Without the oldest entries that are not marked as listed, as far as it then holds more than
  // both what it was read with and the listed ones plus `spare`. So a list that is empty for a
  // moment loses nothing, and one that keeps changing does not grow it.
  std::string Text(size_t spare) const;
  // Only the listed entries.
  std::string ListedText() const { return TextOf(0); }

 private:
  struct JobRun {
    std::string text;  // Empty once erased.
    bool listed = false;
  };

  std::string TextOf(size_t limit) const;

  std::vector<JobRun> entries_;  // Oldest first.
  absl::flat_hash_map<std::string, size_t> by_name_;
  size_t read_with_ = 0;
};

}  // namespace frugal::mirror
