// A subcommand's way in to one external API, and the rounds in which many readers share it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/cli/common/console.h"
#include "provider/cli/common/read_only.h"
#include "provider/estate/census.h"
#include "provider/lifecycle/safeguards.h"
#include "provider/observe/observer.h"
#include "provider/observe/reader.h"
#include "provider/sdk/backend.h"

namespace frugal::cli {

// What the subcommands run on. It outlives them.
struct Context {
  // By the first word of its API group, such as "github". Null if there is none.
  const sdk::Backend* FindBackend(std::string_view group) const;

  // Of the kinds that the manifests' CRDs define. Null if it is not one.
  struct Defined {
    const sdk::Backend* backend = nullptr;
    std::shared_ptr<const sdk::DefinedKind> kind;
    json::value default_config;  // A `providerConfigRef`.
  };
  const Defined* FindDefined(std::string_view group, std::string_view kind) const;
  // The back end of an object's kind. Null if there is none.
  const sdk::Backend* BackendOf(std::string_view group, std::string_view kind) const;

  const std::vector<sdk::Backend>& backends;
  http::Transport& transport;
  Clock& clock;
  Console& console;
  bool waits_for_quota = false;
  std::map<std::string, Defined, std::less<>> defined;  // By the names of their schemas.
};

// "github" for "github.frugal.crossplane.io".
std::string_view ShortGroup(std::string_view group);

// What stands in for a ProviderConfig and its Secret.
struct Login {
  std::string name = "default";
  std::string ns;
  json::object spec;
  std::string credentials;
  std::function<absl::StatusOr<std::string>(JsonView secret_ref)> read_secret;
};

class Connection {
 public:
  // Makes a first request, so that a bad credential fails here, once.
  static absl::StatusOr<std::unique_ptr<Connection>> Open(Context& context,
                                                          const sdk::Backend& backend, Login login);

  const sdk::Backend& backend() const { return backend_; }
  sdk::Session& session() { return *session_; }
  const std::shared_ptr<observe::Observer>& observer() const { return observer_; }

  const Login& login() const { return login_; }
  // Without `readOnly`, since a plan shows what waits for that to end.
  const std::shared_ptr<const lifecycle::Safeguards>& safeguards() const { return safeguards_; }
  // Polls once whatever is still subscribed to.
  Usage MeasurePoll();

 private:
  Connection(Context& context, const sdk::Backend& backend, Login login);

  const sdk::Backend& backend_;
  Login login_;
  std::shared_ptr<const lifecycle::Safeguards> safeguards_;
  ReadOnlyTransport transport_;
  observe::Budgets budgets_;
  sdk::Outside outside_;
  std::shared_ptr<sdk::Session> session_;
  std::shared_ptr<observe::Observer> observer_;
};

// One long look at everything through a Connection. What it read stays loaded for as long as it
// lives.
class Survey {
 public:
  // `metadata` is that of the object that asks, if there is one.
  explicit Survey(Connection& connection, JsonView metadata = {});

  const estate::Site& site() const { return site_; }

 private:
  observe::Subscription subscription_{[] {}};
  observe::Reader reader_;
  const estate::Site site_;
};

// Something that reads through a Connection. What it read stays loaded for as long as it lives.
class Job {
 public:
  explicit Job(Connection& connection) : connection_(connection) {}
  virtual ~Job() = default;

  // Runs every job to its end, in rounds, so that their reads are known together and can share
  // requests.
  static void RunAll(std::vector<Job*> jobs);

  Connection& connection() const { return connection_; }
  // What Attempt last returned.
  const absl::Status& status() const { return status_; }
  // Runs just this one to its end.
  void Run() { Finishes(/*prefetching=*/false); }
  void Unsubscribe() { subscription_.Clear(); }

 protected:
  // Is called again, from the start, after it has returned a pending read's status.
  virtual absl::Status Attempt(observe::Reader& reader) = 0;

 private:
  bool Finishes(bool prefetching);

  Connection& connection_;
  observe::Subscription subscription_{[] {}};
  absl::Status status_;
};

}  // namespace frugal::cli
