// What holds a resource.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "provider/backends/github/client/names.h"
#include "provider/backends/github/sources/repositories.h"
#include "provider/backends/github/sources/teams.h"
#include "provider/sdk/kind.h"

namespace frugal::github {

// The organisation, a repository, an environment or a team.
struct Place {
  static Place OfOwner(const Api& api);
  static Place Of(const Api& api, const RepositoryInfo& repository);
  static absl::StatusOr<Place> Of(Api& api, const TeamInfo& team);
  // An environment of this repository.
  Place Inside(std::string_view environment) const;

  std::string id;
  observe::Scope scope;
  std::string path;
  std::vector<std::string> labels;  // What people call it and its parents.
  json::object names;               // By the parameters and the placeholders that name it.
  RepositoryInfo repository;
  TeamInfo team;
};

// The base of a kind that leaves finding its parent, and spelling its name, to its declaration.
class Resident : public sdk::External {
 public:
  explicit Resident(const sdk::ResourceContext& resource);

  absl::StatusOr<sdk::Observation> Observe() final;

 protected:
  virtual absl::Status ObserveInside(sdk::Observation& seen) = 0;

  // A part of the external name if that has it, and otherwise the parameter.
  std::string Named(std::string_view field) const;
  // Empty until the object is bound.
  std::string BoundKey() const;
  // The ID by which to look, from the binding or the external name. Empty if neither gives one.
  std::string WantedId() const {
    return std::string(Either(BoundKey(), JsonView(named_)["id"].text()));
  }
  // An external name is given that cannot be one of this kind's.
  bool misnamed() const {
    return resource_.id.empty() && !resource_.external_name.empty() && named_.empty();
  }
  // `key` is the resource's ID or folded name in its parent. `values` fill the external name.
  sdk::Identity IdentityOf(std::string_view key, const json::object& values = {}) const;
  // For a kind of which each parent has exactly one.
  void SawSingleton(sdk::Observation& seen, const json::object& values = {}) const;

  const sdk::ResourceContext& resource_;
  observe::Reader& reader_;
  Api& api_;
  const options::v1::Endpoint& endpoint_;
  Place place_;

 private:
  absl::Status ObserveInEnvironment(sdk::Observation& seen);
  absl::Status ObserveHere(sdk::Observation& seen);
  std::string ParentName(std::string_view kind) const;

  const json::object named_;
};

// Likewise, with the parameters as their Protobuf type.
template <typename Message>
class TypedResident : public Resident {
 public:
  using Definition = Message;
  using Spec = typename Message::Parameters;

  TypedResident(const sdk::ResourceContext& resource, Spec spec)
      : Resident(resource), spec_(std::move(spec)) {}

 protected:
  const Spec spec_;
};

// The parameters by which a kind names `place` and its parents.
json::object ParametersNaming(const schema::Schema& schema, const Place& place);

}  // namespace frugal::github
