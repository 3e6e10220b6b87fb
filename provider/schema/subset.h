// Compares declared JSON with observed JSON that may hold more. Pure.
#pragma once

#include <string>
#include <vector>

#include "provider/base/json.h"

namespace frugal::schema {

// Objects are subsets at every depth. A list must have the same elements, in order unless it is
// one of the sets. A declared null declares nothing, and an absent value equals an empty one.
class Subset {
 public:
  // `sets` are JSON Pointers, with `*` for each list on the way.
  explicit Subset(std::vector<std::string> sets = {}) : sets_(std::move(sets)) {}

  // `at` is the pointer to both values.
  bool Holds(JsonView declared, JsonView observed, const std::string& at = "") const;
  // The part of `observed` that `declared` speaks of, with sets in a fixed order.
  json::value Project(JsonView declared, JsonView observed, const std::string& at = "") const;

 private:
  bool IsSet(const std::string& at) const;
  std::string Below(const std::string& at, std::string_view key) const;
  bool SameSet(const json::array& declared, const json::array& observed,
               const std::string& at) const;

  std::vector<std::string> sets_;
};

// True if `observed` does not even mention some field of `declared` that is not empty.
bool LacksFields(JsonView declared, JsonView observed);

}  // namespace frugal::schema
