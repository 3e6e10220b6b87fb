#include "provider/schema/label_index.h"

#include <algorithm>

namespace frugal::schema {

std::vector<std::string> LabelIndex::Set(const std::string& key,
                                         const std::vector<std::string>& terms) {
  std::vector<std::string> touched;
  if (auto old = terms_by_key_.extract(key)) touched = std::move(old.mapped());
  for (const std::string& term : touched) {
    const auto keys = keys_by_term_.find(term);
    keys->second.erase(key);
    if (keys->second.empty()) keys_by_term_.erase(keys);
  }
  for (const std::string& term : terms) keys_by_term_[term].insert(key);
  if (!terms.empty()) terms_by_key_[key] = terms;
  touched.insert(touched.end(), terms.begin(), terms.end());
  return touched;
}

std::vector<std::string> LabelIndex::Select(const std::vector<std::string>& terms) const {
  std::vector<const absl::btree_set<std::string>*> sets;
  for (const std::string& term : terms) {
    const auto keys = keys_by_term_.find(term);
    if (keys == keys_by_term_.end()) return {};
    sets.push_back(&keys->second);
  }
  std::vector<std::string> matches;
  for (const std::string& key :
       *std::ranges::min(sets, {}, [](auto* set) { return set->size(); })) {
    if (std::ranges::all_of(sets, [&](auto* set) { return set->contains(key); })) {
      matches.push_back(key);
    }
  }
  return matches;
}

}  // namespace frugal::schema
