// Finds the objects that a selector matches without reading the others. Not thread-safe.
#pragma once

#include <string>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"

namespace frugal::schema {

class LabelIndex {
 public:
  // Replaces the terms of `key`. Returns the old terms and the new.
  std::vector<std::string> Set(const std::string& key, const std::vector<std::string>& terms);
  // The keys, in order, that have all of `terms`, of which there is at least one.
  std::vector<std::string> Select(const std::vector<std::string>& terms) const;

 private:
  absl::flat_hash_map<std::string, absl::btree_set<std::string>> keys_by_term_;
  absl::flat_hash_map<std::string, std::vector<std::string>> terms_by_key_;
};

}  // namespace frugal::schema
