// One managed resource among the manifests, run through the controllers' own lifecycle by a
// driver that reads, and only records what it is asked to write.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "provider/cli/common/connection.h"
#include "provider/cli/manifests/manifests.h"
#include "provider/cli/plan/configs.h"
#include "provider/lifecycle/pass.h"

namespace frugal::cli {

// What a reference to something that is yet to be created resolves to. It is digits, so that it
// suits both text and numbers, and no real ID.
inline constexpr std::string_view kKnownAfterCreate = "9007199254740991";

// What the objects of a plan share, as they would share a provider.
struct Stage {
  absl::Time now;
  std::map<const sdk::Kind*, lifecycle::Claims> claims;
  lifecycle::Brake brake;
  // "KIND SLUG" for each resource that is to be created, which others may name by a value.
  absl::flat_hash_set<std::string> creations;
};

// What the lifecycle did with an object, up to its first write.
struct Rehearsal {
  json::object object;  // As the cluster would then hold it.
  lifecycle::Outcome outcome;
  std::optional<lifecycle::Step> step;
  std::optional<lifecycle::Sighting> found;
  std::optional<lifecycle::Write> write;
  // For a link that moves: the one that it deletes first.
  std::optional<sdk::Identity> left;
  std::optional<std::string> heir;
};

class Resource : public Job, public lifecycle::Claimant {
 public:
  // If `applied`, the manifest is known to be in the cluster, so what it names is its own.
  Resource(const Manifest& manifest, const sdk::Kind& kind, Connection& connection,
           const Secrets& secrets, bool applied);

  // Takes the parameters with their references resolved. `earlier` is the same object among the
  // manifests that are already applied, if any.
  void Prepare(schema::Parameters resolved, const Resource* earlier);
  // From now on it is rehearsed beside the others, and holds what it is bound to.
  void Enter(Stage& stage, bool deleting);

  bool exists() const { return rehearsal.found && rehearsal.found->exists(); }
  bool bound() const { return lifecycle::Binding::Of(rehearsal.object).bound(); }
  const std::string& key() const override { return key_; }
  void Wake() override { due = true; }

  const Manifest& manifest;
  const sdk::Kind& kind;
  const bool paused;
  const bool read_only;
  schema::Parameters parameters;
  // Fields that name a Secret which is not among the manifests.
  std::vector<std::string> unread_secrets;

  Rehearsal rehearsal;
  bool due = true;

 private:
  class Recorder;

  absl::Status Attempt(observe::Reader& reader) override;
  bool LacksSecret(const schema::Field& field, JsonView value) const;

  const Secrets& secrets_;
  const bool applied_;
  const std::string key_;
  json::object object_;
  json::object awaited_;  // The parameters that are known only after a create.
  Stage* stage_ = nullptr;
};

// What other manifests would call the resource, loosely enough to cover a team's slug.
std::string SlugOf(const Resource& resource);

}  // namespace frugal::cli
