// How a back end says what exists. A search only names things: each is then observed by its kind.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "provider/base/json.h"
#include "provider/observe/reader.h"
#include "provider/sdk/session.h"

namespace frugal::sdk {

struct Candidate {
  std::string_view kind;
  // What people call it and its parents, outermost first.
  std::vector<std::string> names;
  std::string external_name;
  // Its identity fields.
  json::object parameters;
  // Fields that the kind reads only if they are declared, with any value.
  json::object probes;
  // Observed fields to leave out, since another field or kind says the same.
  std::vector<std::string_view> omitted;
  bool optional = false;  // As in Search.
  // The ID that the kind would give it, where the listing tells. It saves observing what is known.
  std::string id;
  // What else a manifest may put in a field, such as a team's slug for its ID.
  json::object aliases;
  // The ID that each field's name stands for, which outlives a rename.
  json::object ids;
  bool name_is_unique = true;  // In its account, and not only in its parent.
  // The kind that a user's CRD defines for it, if there is one.
  std::string defined_kind;
  // The file that `import` puts it in, such as "teams/web".
  std::string home;
};

struct Search;

struct Findings {
  std::vector<Candidate> candidates;
  std::vector<Search> searches;
  // What exists and is left out: why, and its name.
  std::vector<std::pair<std::string, std::string>> skipped;
};

struct Search {
  std::string_view what;  // Such as "webhooks", to say what could not be listed.
  std::string where;

  // May be run again after a pending read, with empty findings.
  std::function<absl::Status(Session&, observe::Reader&, Findings&)> run;
  // Many credentials, plans or servers lack it, so that is no failure unless it was asked for.
  bool optional = false;
};

// Which kinds the user asked for. It outlives the searches.
struct Wanted {
  bool Has(std::string_view kind) const {
    return kinds.empty() || std::ranges::find(kinds, kind) != kinds.end();
  }
  bool Names(std::string_view kind) const { return !kinds.empty() && !by_default && Has(kind); }

  std::vector<std::string> kinds;        // Empty for all.
  bool by_default = false;               // Nobody chose those kinds.
  std::vector<std::string> collections;  // By their names or their kinds. Empty for all.
  // Each link is wanted alone, even where one object usually stands for several.
  bool singly = false;
  bool with_fields = false;  // They are to be written down, even where that takes a read for each.
  std::string ns;            // Of the object that asks, if there is one.
};

// Marks a refusal to observe something that the object may not even know of.
absl::Status OutOfView(absl::Status refusal);
bool IsOutOfView(const absl::Status& status);

}  // namespace frugal::sdk
