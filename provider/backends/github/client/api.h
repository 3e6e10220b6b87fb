// One credential's client for GitHub's REST and GraphQL APIs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "provider/backends/github/client/call.h"
#include "provider/backends/github/client/login.h"
#include "provider/backends/github/client/roster.h"
#include "provider/backends/github/client/settings.h"
#include "provider/base/json.h"
#include "provider/sdk/session.h"

namespace frugal::github {

// The account whose resources are managed.
struct Owner {
  std::string id;
  bool organization = true;
  // How many it had when it was first asked. Only its owners are told.
  std::optional<int64_t> repositories;
};

// Thread-safe.
class Api : public sdk::Session {
 public:
  static absl::StatusOr<std::shared_ptr<sdk::Session>> Connect(const sdk::SessionConfig& config);

  Api(sdk::Outside& outside, Settings settings);

  // Anything but a 2xx or 304 is an error. A read follows a rename's redirect. A write does not,
  // and is NotFound instead, since the name may by now lead to another owner's repository.
  absl::StatusOr<Reply> Rest(const Call& call);
  absl::StatusOr<json::value> Get(std::string path);
  absl::StatusOr<json::value> Create(std::string method, std::string path, json::value body);
  absl::Status Write(std::string method, std::string path, json::value body = nullptr);
  // The whole reply, whose `errors` may be about only part of its `data`.
  absl::StatusOr<json::value> Query(std::string_view query, json::object variables,
                                    observe::Purpose purpose);
  // The reply's `data`, in which what GitHub does not find is null. Any other error fails it.
  absl::StatusOr<json::value> Lookup(std::string_view query, json::object variables);
  // The reply's `data`; any error fails it.
  absl::StatusOr<json::value> Mutate(std::string_view mutation, json::object variables,
                                     bool creates);

  const std::string& owner_name() const { return settings_.credentials.owner; }
  // In lower case, for IDs and natural keys.
  std::string owner_key() const;
  // "/orgs/OWNER".
  std::string organization_path() const;
  // These ask GitHub the first time.
  absl::StatusOr<Owner> GetOwner() ABSL_LOCKS_EXCLUDED(mu_);
  // Empty if the token is not a user's.
  absl::StatusOr<std::string> CallerLogin();
  Roster& roster() { return roster_; }
  // A time that GitHub wrote, by our clock.
  std::optional<absl::Time> LocalTime(std::string_view timestamp) const;
  absl::Time NextPoll(std::string_view quota) const { return requester_.NextPoll(quota); }

  // How many times the queries of `source` are halved, because larger ones have lately timed out.
  int Halvings(const observe::Source& source) const ABSL_LOCKS_EXCLUDED(mu_);
  void HalveQueries(const observe::Source& source) ABSL_LOCKS_EXCLUDED(mu_);
  // Whether the credential was refused the usual query of `source`, so that it asks for less.
  bool AsksForLess(const observe::Source& source) const ABSL_LOCKS_EXCLUDED(mu_);
  void AskForLess(const observe::Source& source) ABSL_LOCKS_EXCLUDED(mu_);

  absl::StatusOr<sdk::Account> AccountOf(JsonView parameters, observe::Reader& reader) override;
  sdk::Terms WriteTerms(bool creating) const override;
  absl::Status Verify() override { return GetOwner().status(); }
  sdk::Rights ProbeRights() override;

 private:
  struct Halving {
    int times = 0;
    absl::Time at;
  };

  absl::StatusOr<Reply> Send(const Call& call, std::string_view quota, bool write);
  std::optional<Owner> known_owner() const ABSL_LOCKS_EXCLUDED(mu_);
  absl::StatusOr<json::value> Graph(const Call& call, bool write);

  const Settings settings_;
  Requester requester_;
  Login login_;
  Roster roster_;

  absl::Mutex asking_owner_;  // Held across the request, so that callers share it.

  mutable absl::Mutex mu_;
  std::optional<Owner> owner_ ABSL_GUARDED_BY(mu_);
  std::optional<sdk::Rights> rights_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_map<const observe::Source*, Halving> halvings_ ABSL_GUARDED_BY(mu_);
  absl::flat_hash_set<const observe::Source*> refused_ ABSL_GUARDED_BY(mu_);
};

}  // namespace frugal::github
