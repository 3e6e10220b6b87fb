// What an Item declares, and what follows from it for any observed item. Pure.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/backends/collection/client/definition.h"
#include "provider/schema/subset.h"
#include "provider/sdk/kind.h"

namespace frugal::collection {

// Secrets' values, by the pointers of their fields.
using SecretValues = std::map<std::string, std::string>;

// Whether `pointer` leads to `outer`, or into it.
bool IsWithin(std::string_view pointer, std::string_view outer);

// Wherever a method takes `fields`, they are what FieldsOf gives, with or without `initProvider`.
class Declaration {
 public:
  // In the parameters of a typed kind: fields to show only if they come without a further read.
  static constexpr std::string_view kShowIfThere = "showIfThere";

  // Both must outlive this.
  Declaration(const json::object& parameters, const Definition& collection);

  // With the values of references, and with the nulls.
  static json::object FieldsOf(JsonView parameters);
  JsonView fields() const { return fields_; }
  bool has_unreadable_fields() const { return !unreadable_.empty(); }

  // Each by its JSON Pointer, as deep as objects go. No value in them is secret.
  std::vector<schema::Difference> Differences(JsonView fields, JsonView item) const;
  bool Matches(JsonView fields, JsonView item) const { return Differences(fields, item).empty(); }
  // True if `item` may be only a summary: it lacks something to compare, show or publish.
  bool NeedsMoreThan(JsonView item) const;
  // What the status shows. It never holds a write-only field or a connection detail. Adds to
  // `too_large` the fields that it leaves out for their size.
  json::object Shown(JsonView item, std::vector<std::string>& too_large) const;
  // Names every declared detail, with no value for one that `item` cannot give.
  sdk::ConnectionDetails DetailsOf(JsonView item, bool created) const;
  // An update would send more than what is declared, and so needs the item as it is now.
  bool SendsUndeclared() const;
  // An update must then follow a create, though nothing shows a difference.
  bool CreateOmitsUnreadable() const;
  // Changes when a write-only or secret value does that an update can send. Empty if there is none.
  std::string UnreadableDigest(const SecretValues& secrets, std::string_view salt) const;

  // `fields`, with the value that `item` has at each of these differences.
  static json::value Conceding(JsonView fields, const std::vector<schema::Difference>& differences,
                               JsonView item);
  absl::StatusOr<json::value> CreateBody(const SecretValues& secrets) const;
  // `resend` adds the top-level fields that hold what cannot be read back.
  absl::StatusOr<json::value> UpdateBody(JsonView fields, JsonView item,
                                         const SecretValues& secrets, bool resend) const;

 private:
  json::value Readable(JsonView fields) const;
  json::value Open(JsonView item) const;
  void AddDifferences(JsonView declared, JsonView observed, const std::string& at,
                      std::vector<schema::Difference>& differences) const;
  void LayOver(json::value& target, const json::value& declared, const std::string& at) const;

  JsonView parameters_;
  const Definition& collection_;
  const json::object fields_;
  const std::vector<std::string> nulls_;
  const std::vector<std::string> exact_;
  const schema::Subset subset_;
  std::vector<std::string> unreadable_;  // Of those that are declared.
};

}  // namespace frugal::collection
