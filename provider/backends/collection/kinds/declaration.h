// What an Item declares, and what follows from it for any observed item. Pure.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/backends/collection/client/definition.h"
#include "provider/base/json.h"
#include "provider/schema/subset.h"
#include "provider/sdk/kind.h"

namespace frugal::collection {

// Secrets' values, by the pointers of their fields.
using SecretValues = std::map<std::string, std::string>;

// Wherever a method takes `fields`, they are the parameters' own, with or without `initProvider`.
class Declaration {
 public:
  // `parameters` must outlive this.
  explicit Declaration(const json::object& parameters);

  JsonView fields() const { return parameters_["fields"]; }
  bool has_unreadable_fields() const { return !unreadable_.empty(); }

  bool Matches(JsonView fields, JsonView item) const;
  // True if `item` may be only a summary: it lacks something to compare, show or publish.
  bool NeedsMoreThan(JsonView item) const;
  // What the status shows. It never holds a write-only field or a connection detail.
  json::value Shown(JsonView item) const;
  // Names every declared detail, with no value for one that `item` cannot give.
  sdk::ConnectionDetails DetailsOf(JsonView item, bool created) const;
  // An update would send more than what is declared, and so needs the item as it is now.
  bool SendsUndeclared(Definition::Send send) const;
  // Changes when a write-only or secret value does.
  std::string UnreadableDigest(const SecretValues& secrets, std::string_view salt) const;

  // The fields, with the value that `item` has wherever it differs: an update that only resends
  // what is write-only must not enforce `initProvider`.
  json::value Unchanged(JsonView item) const;
  absl::StatusOr<json::value> CreateBody(const SecretValues& secrets) const;
  // `resend` adds the top-level fields that hold what cannot be read back.
  absl::StatusOr<json::value> UpdateBody(Definition::Send send, JsonView fields, JsonView item,
                                         const SecretValues& secrets, bool resend) const;

 private:
  json::value Readable(JsonView fields) const;

  JsonView parameters_;
  std::vector<std::string> unreadable_;
  schema::Subset subset_;
};

}  // namespace frugal::collection
