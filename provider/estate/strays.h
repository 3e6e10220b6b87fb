// What exists and is not declared, for an Inventory and for the commands.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "provider/estate/census.h"
#include "provider/estate/declarations.h"

namespace frugal::estate {

// An Inventory's `forProvider`.
struct InventorySpec {
  static absl::StatusOr<InventorySpec> Parse(JsonView parameters, const sdk::Backend& backend,
                                             const lifecycle::Safeguards& safeguards);

  sdk::Wanted wanted;
  NameFilter match;
  std::set<std::pair<std::string, std::string>> except;  // Kinds, and folded external names.
  bool removes = false;
  absl::Duration remove_after = absl::Minutes(10);
};

struct Stray {
  const std::string& kind() const {
    return found.candidate.defined_kind.empty() ? found.kind->schema.resource.kind
                                                : found.candidate.defined_kind;
  }
  const std::string& name() const { return found.seen.identity->external_name; }
  // Unique, and the same in every process.
  std::string Handle() const { return absl::StrCat(kind(), " ", found.seen.identity->id); }
  // Whether `action: Remove` may take it away.
  bool removable() const { return found.kind->schema.options->grants_access() && note.empty(); }

  sdk::Found found;
  std::string note;                       // Why it must stay.
  const json::object* at_most = nullptr;  // As in sdk::Mention.
};

struct Strays {
  std::vector<Stray> undeclared;
  std::vector<Stray> elsewhere;
  std::vector<Gap> gaps;
};

// Blocks. With an `ns`, it finds only what the access rules would let that namespace adopt.
Strays FindStrays(const Site& site, const InventorySpec& spec, Objects& objects,
                  const lifecycle::Safeguards& safeguards, std::string_view ns);

// Sorts resources that have been observed.
Strays SortOut(std::vector<sdk::Found> resources, Declarations& declarations);

}  // namespace frugal::estate
