// Settings for every resource that matches: which resources differ, and who decides.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/estate/census.h"
#include "provider/estate/declarations.h"

namespace frugal::estate {

struct Policy {
  // `safeguards` are those of its config.
  static absl::StatusOr<Policy> Parse(JsonView object,
                                      std::shared_ptr<const lifecycle::Safeguards> safeguards);

  kube::Key key;
  json::object parameters;
  json::object settings;
  NameFilter match;
  std::set<std::string> except;  // Folded.
  bool enforces = false;
  int64_t priority = 0;
  std::shared_ptr<const lifecycle::Safeguards> safeguards;
};

// How one resource differs from a policy.
struct Departure {
  const std::string& name() const { return found.seen.identity->external_name; }

  sdk::Found found;
  std::vector<schema::Difference> differences;  // Those that are the policy's to put right.
  // Settings that stay, each with the reason. In the first, policies of one priority disagree.
  std::map<std::string, std::string> disputed;
  std::map<std::string, std::string> excepted;
  // Objects that would put back what late initialization copied, each with those fields.
  std::vector<std::pair<json::object, std::vector<std::string>>> copies;
};

struct Review {
  int matched = 0;
  std::vector<Departure> departures;
  std::vector<Gap> gaps;
  std::string unreadable;  // Says which settings cannot be read, if some cannot.
};

// Blocks. `rivals` are the other policies for the same account.
Review ReviewPolicy(const Site& site, const Policy& policy, const std::vector<Policy>& rivals,
                    Objects& objects);

}  // namespace frugal::estate
