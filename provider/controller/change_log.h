// Crossplane's change log: one entry for each external create, update and delete.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "absl/time/time.h"
#include "provider/base/json.h"
#include "provider/lifecycle/requests.h"

namespace frugal::controller {

using lifecycle::Operation;

struct ChangeLogEntry {
  absl::Time time;
  Operation operation = Operation::kCreate;
  std::string external_name;
  json::object snapshot;  // The whole managed resource. It holds no secret.
  std::string error;      // Empty on success.
  std::map<std::string, std::string> details;
};

// Thread-safe.
class ChangeLog {
 public:
  virtual ~ChangeLog() = default;
  // Must not block.
  virtual void Record(ChangeLogEntry entry) = 0;
};

}  // namespace frugal::controller
