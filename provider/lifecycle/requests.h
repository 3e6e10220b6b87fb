// What a Pass asks of its driver, each with the type of its answer. Pointers lead into the Pass.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/lifecycle/binding.h"
#include "provider/lifecycle/brake.h"
#include "provider/lifecycle/claims.h"
#include "provider/lifecycle/outcome.h"
#include "provider/lifecycle/safeguards.h"
#include "provider/schema/references.h"
#include "provider/sdk/inspection.h"

namespace frugal::lifecycle {

// Everything that the cluster has to say. It sends no external request.
struct Gather {
  struct Answer {
    absl::StatusOr<std::shared_ptr<const Safeguards>> safeguards;
    std::string config_address;
    absl::StatusOr<schema::Resolution> resolution;
    // What an earlier object of this name was bound to when someone chose to keep its resource.
    std::optional<Binding> kept;
  };
};

// Finds out where the config leads.
struct Connect {
  struct Link {
    sdk::Account account;
    sdk::Session::Timing timing;
    absl::Duration poll_interval;
  };
  struct Answer {
    absl::StatusOr<Link> link;
    bool lasting = false;  // No retry would mend the error, and the object is woken when it ends.
  };

  const json::object* parameters = nullptr;
};

// What one look found.
struct Sighting {
  bool exists() const { return seen.identity.has_value(); }

  size_t look = 0;  // By which a Write names it.
  sdk::Observation seen;
  sdk::Notes notes;
  sdk::Drift drift;
  std::optional<absl::Time> created_at;
};

struct Look {
  using Answer = absl::StatusOr<Sighting>;

  sdk::Query query;
  sdk::Notes notes;
  // Set for a turn's first look, which forgets the earlier ones.
  std::optional<observe::Reader::Misses> start_over;
  bool distrust_snapshots = false;
  const json::object* compare_with = nullptr;
  bool wants_created_at = false;
};

struct Claim {
  using Answer = Standing;

  Stake stake;
};

struct Offer {
  using Answer = Succession;

  size_t id = 0;
  std::vector<size_t> intents;
  bool open = true;
};

struct AskBrake {
  using Answer = absl::StatusOr<Verdict>;

  Brake::Case subject;
  // When the deletion was requested. Empty for a resource that is to be made again.
  std::optional<absl::Time> deletion;
};

// Asks whether a write may go now: the budget has room, and what it rests on is current.
struct Clear {
  using Answer = absl::Status;

  bool creating = false;
};

// Patches the object, and gives it as stored.
struct Save {
  using Answer = absl::StatusOr<json::object>;

  json::object patch;
};

enum class Operation : uint8_t { kCreate, kUpdate, kDelete };
std::string_view VerbOf(Operation operation);

// The only request that changes anything outside.
struct Write {
  using Answer = sdk::Written;

  size_t look = 0;
  Operation operation = Operation::kCreate;
  sdk::Changes changes;
  // For the audit trail and the metrics.
  std::vector<schema::Difference> differences;
  std::string_view cause;
  std::optional<absl::Duration> drifted_for;
};

// Keeps the binding for a later object of the same name.
struct Keep {
  using Answer = absl::Status;

  const Binding* binding = nullptr;
};

struct Publish {
  // The keys of the connection Secret that held something else.
  using Answer = absl::StatusOr<std::vector<std::string>>;

  const sdk::ConnectionDetails* details = nullptr;
  bool may_write = true;
};

// The end. The driver saves the object and writes its status.
struct Finish {
  Outcome outcome;
  std::optional<Stake> stake;  // Replaces the object's claim.
  bool read_again = false;     // What was read may only have been lagging.
  bool released = false;
};

using Request = std::variant<Gather, Connect, Look, Claim, Offer, AskBrake, Clear, Save, Write,
                             Keep, Publish, Finish>;

struct Event {
  bool warning = false;
  std::string_view reason;
  std::string message;
};

}  // namespace frugal::lifecycle
