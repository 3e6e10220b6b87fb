// What a back end supplies for its whole API group.
#pragma once

#include <compare>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/sdk/inspection.h"

namespace frugal::sdk {

// Each object of the kind `by` also declares resources of `kind`: one for each element of `list`,
// or just one if there is no list.
struct Mention {
  // In `fields`: the external name, and an element itself. ".x" is an element's member.
  static constexpr std::string_view kName = "@";
  static constexpr std::string_view kElement = ".";

  std::string_view kind;
  std::string_view by;
  std::string_view list;
  // Each field that names the resource, and where the object has its value.
  std::vector<std::pair<std::string_view, std::string_view>> fields;
  // All that is declared of it. One that has more is deleted with these parameters.
  json::object at_most;
};

// A resource that exists.
struct Found {
  const Kind* kind = nullptr;
  Candidate candidate;
  Account account;
  Observation seen;
  Drift drift;  // From what it was compared with, if anything.
};

// A kind whose objects each hold settings for many resources of another.
struct PolicyKind {
  const schema::Schema& schema;
  std::string_view target;
  // Applies the conditions that only this API has.
  absl::StatusOr<bool> (*selects)(JsonView parameters, const Found& resource,
                                  observe::Reader& reader) = nullptr;
};

// One way in which someone can reach something.
struct Access {
  auto operator<=>(const Access&) const = default;

  std::string resource;  // "*" for all.
  std::string who;
  std::string level;
  std::string way;
  std::string through;  // The team, rule or group, if there is one.
};

struct AccessReport {
  std::vector<std::string> kinds;
  absl::StatusOr<std::vector<Access>> (*derive)(const std::vector<Found>& found,
                                                Session& session) = nullptr;
};

struct PlannedWrite {
  const Kind& kind;
  JsonView parameters;
  JsonView written;   // Those that it would send.
  JsonView observed;  // Absent for a create.
  std::string_view external_name;
};

// What `plan` can tell of one.
struct Foresight {
  // A name that leads nowhere.
  struct Unknown {
    std::string_view kind;  // Whose object would create it. Empty if none can.
    std::string name;
    std::string message;
    std::vector<std::string> known;
  };

  std::vector<Unknown> unknown;
  std::vector<std::string> notes;
};

// A kind that a user's CRD defines. It is another way to write one of the back end's own kinds, and
// uses the same configs.
struct DefinedKind {
  virtual ~DefinedKind() = default;

  virtual const Kind& kind() const = 0;
  // Its parameters for a resource that was found as the back end's own kind.
  virtual json::object ParametersFor(const Found& found) const = 0;
};

// Of the CRDs that define kinds.
inline constexpr std::string_view kDefinedKindLabel = "frugal.crossplane.io/typed-kind";

struct Generation {
  struct Request {
    JsonView document;  // In OpenAPI.
    JsonView overrides;
    JsonView model;  // The CRD of the kind that they are `like`.
    std::string group;
    std::string base_url;
    std::vector<std::string> kinds;  // Empty for all.
  };

  std::vector<json::object> objects;
  std::vector<std::pair<std::string, std::string>> left_out;  // Why, and what.
};

struct Definitions {
  std::string_view like;  // The back end's own kind that they stand for.
  // From the metadata of a CRD. Null if the back end has no such kinds.
  absl::StatusOr<std::shared_ptr<const DefinedKind>> (*define)(JsonView crd) = nullptr;
  // Those that a config's spec describes.
  std::vector<std::string> (*kinds_in)(JsonView spec) = nullptr;
  absl::StatusOr<Generation> (*generate)(const Generation::Request&) = nullptr;
};

// A list that only a Mirror reads.
struct Feed {
  std::string_view kind;
  absl::StatusOr<std::vector<observe::ItemPtr>> (*list)(Session&, JsonView from,
                                                        observe::Reader&) = nullptr;
};

// One API group.
struct Backend {
  const std::string& group() const { return kinds.front().schema.resource.group; }
  // Null if there is none.
  const Kind* FindKind(std::string_view name) const;
  // Whether it is the kind of `inventory` or of `policy`.
  bool Sweeps(std::string_view kind) const;
  // Every kind of the group that uses its configs.
  std::vector<std::string> KindNames() const;

  std::vector<Kind> kinds;
  // Those that have a reconciler of their own, besides the next two.
  std::vector<std::string> other_kinds;
  const schema::Schema* inventory = nullptr;
  std::optional<PolicyKind> policy;
  // The pattern for the kinds that a `deletionLimit` counts if it lists none.
  std::string limited_kinds = "*";
  // Checks a ProviderConfig and makes its session. It sends no request.
  std::function<absl::StatusOr<std::shared_ptr<Session>>(const SessionConfig&)> connect;
  // Where discovery begins.
  std::function<std::vector<Search>(const Wanted&)> search;
  std::vector<Mention> mentions;
  AccessReport access;
  Definitions definitions;
  std::vector<Feed> feeds;

  // The next two are only for commands, and may be null.
  // Why discovery may have missed things although no read failed. Empty if nothing says so.
  absl::StatusOr<std::string> (*blind_spot)(Session&, observe::Reader&) = nullptr;
  absl::StatusOr<Foresight> (*foresee)(const PlannedWrite&, Session&, observe::Reader&) = nullptr;
};

}  // namespace frugal::sdk
