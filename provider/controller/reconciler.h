// What is done with an object of one kind when it is due.
#pragma once

#include "provider/lifecycle/outcome.h"
#include "provider/schema/schema.h"

namespace frugal::controller {

class Visit;

// Thread-safe.
class Reconciler {
 public:
  virtual ~Reconciler() = default;

  virtual const schema::Schema& schema() const = 0;
  // False for an object that reaches no API, and so names no config whatever its spec says.
  virtual bool NeedsConfig(JsonView /*for_provider*/) const { return true; }
  // The first word of the API group whose config it names. Empty for its own.
  virtual std::string_view ConfigGroup(JsonView /*for_provider*/) const { return ""; }
  // Blocks, unless the visit is only prefetching. The caller saves the object and its status.
  virtual lifecycle::Outcome Reconcile(Visit& visit) = 0;
};

}  // namespace frugal::controller
