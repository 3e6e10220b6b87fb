// One worker's time with one object: the I/O that every reconciler needs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/controller/config.h"
#include "provider/controller/tracked_object.h"
#include "provider/kube/draft.h"
#include "provider/lifecycle/requests.h"

namespace frugal::controller {

class Visit {
 public:
  // `entry` is checked out for as long as this lives. A visit that is `prefetching` only makes its
  // reads known and stakes its claim: it waits for no API, and writes nothing.
  Visit(TrackedObject& entry, json::object object, bool prefetching);

  TrackedObject& entry() const { return entry_; }
  Controller& controller() const { return entry_.controller; }
  Services& services() const { return services_; }
  Config& config() const { return *config_; }
  kube::Draft& object() { return object_; }
  bool prefetching() const { return prefetching_; }
  absl::Time Now() const { return services_.clock.Now(); }
  // The Secrets that were read, for a change to which the object is woken.
  Topics::Interests& secrets() { return secrets_; }

  // Set while prefetching, if a read has yet to be made.
  bool pending = false;

  // The next three are valid once this has succeeded.
  absl::Status Connect();
  const Connection& connection() const { return connection_; }
  observe::Reader& reader() { return *reader_; }
  absl::Duration poll_interval() const { return poll_interval_; }

  // From the object's own namespace. `redactor` learns the value.
  absl::StatusOr<std::string> ReadSecret(std::string_view name, std::string_view key);
  const sdk::Redactor& redactor() const { return redactor_; }

  // OK unless our copy of the object, or of its config, may be behind the API server's.
  absl::Status CheckCurrent();
  absl::StatusOr<json::object> Patch(const json::object& patch);
  // Runs a write, and records it in the audit trail and the change log.
  sdk::Written Audited(const lifecycle::Write& write, absl::FunctionRef<sdk::Written()> send);
  void Emit(const lifecycle::Event& event);

  // Saves the object and its status. Returns when the next visit is due.
  absl::Time Conclude(lifecycle::Outcome outcome);

 private:
  absl::Status WriteStatus(const lifecycle::Outcome& outcome);

  TrackedObject& entry_;
  Services& services_;
  const bool prefetching_;
  const absl::Time began_;
  kube::Draft object_;
  // Not the entry's, which an edit may be changing at this moment.
  const std::shared_ptr<Config> config_;
  Topics::Interests secrets_;
  Connection connection_;
  absl::Duration poll_interval_;
  std::optional<observe::Reader> reader_;
  sdk::Redactor redactor_;
  bool just_saved_ = false;
};

}  // namespace frugal::controller
