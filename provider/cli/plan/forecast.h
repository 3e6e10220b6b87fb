// What the controllers would do about surveyed manifests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "provider/cli/plan/estate.h"

namespace frugal::cli {

enum class Action : uint8_t {
  kNone,
  kCreate,
  kUpdate,
  kDelete,
  kKeep,  // Its manifest was removed, and the external resource stays.
};

struct Change {
  Action action = Action::kNone;
  const Manifest* manifest = nullptr;
  std::string id;  // Of what a deletion deletes.
  std::string external_name;
  // With kNone, differences that nothing will repair. Values may be kKnownAfterCreate.
  std::vector<schema::Difference> fields;
  std::vector<std::string> notes;
  std::vector<schema::Difference> lost;  // For a deletion, its fields that give access.
  bool moved = false;                    // A deletion of the link that its manifest named before.
  const schema::Schema* schema = nullptr;
};

// What an Inventory, a policy or `--undeclared` finds, or a Mirror would keep.
struct Finding {
  enum class Type : uint8_t {
    kUndeclared,
    kRemove,
    kElsewhere,
    kDiffers,
    kEnforce,
    kExcepted,
    kChild
  };

  Type type = Type::kUndeclared;
  const Manifest* by = nullptr;  // Null for `--undeclared`.
  std::string kind;
  std::string external_name;
  std::vector<schema::Difference> fields;
  std::string note;
};

struct PollCost {
  std::string config;
  absl::Duration interval;
  Usage usage;
  int64_t poll_percent = 0;  // The share of a quota that polling may use.
};

struct Forecast {
  size_t Count(Action action) const;
  size_t Count(Finding::Type type) const;

  std::vector<Change> changes;
  std::vector<Finding> findings;
  std::vector<std::string> errors;
  std::vector<std::string> notes;
  std::vector<PollCost> polls;
};

// `previous` may be null. Rehearses the objects together, and the deletion of those that it alone
// has.
Forecast Predict(const Estate& current, const Estate* previous, absl::Time now);

}  // namespace frugal::cli
