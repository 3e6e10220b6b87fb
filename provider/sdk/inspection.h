// Runs a kind's code for one look at one resource, and for the write that may follow.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "provider/sdk/kind.h"

namespace frugal::sdk {

struct Drift {
  // What an update would be asked to put right.
  std::vector<schema::Difference> differences;
  // Why other fields differ or may differ, in sentences.
  std::vector<std::string> remarks;
};

// What a write left behind, whether or not it succeeded.
struct Written {
  absl::Status status;
  // Set by a create, and by an update that replaced the resource.
  std::optional<Identity> identity;
  Notes notes;
};

// Whatever the kind throws at a strange reply becomes an error.
class Inspection {
 public:
  // What the looks of one pass have in common. It outlives them.
  struct Means {
    const Kind& kind;
    Session& session;
    observe::Reader& reader;
    JsonView metadata;
    SecretReader read_secret;
    std::function<absl::StatusOr<std::string>(std::string_view name)> secret_uid;
  };

  Inspection(const Means& means, Query query, Notes notes);
  Inspection(const Inspection&) = delete;
  Inspection& operator=(const Inspection&) = delete;

  absl::StatusOr<Observation> Observe();
  const Notes& notes() const { return notes_; }

  // These follow an Observe that succeeded.
  absl::StatusOr<Drift> Compare(Observation& seen, const json::object& declared);
  absl::StatusOr<std::optional<absl::Time>> CreatedAt();
  Written Create();
  Written Update(const Changes& changes);
  Written Delete();

 private:
  const Kind& kind_;
  Notes notes_;
  const ResourceContext resource_;
  std::unique_ptr<External> external_;
};

}  // namespace frugal::sdk
