#include "provider/controller/tracked_object.h"

#include "provider/controller/config.h"
#include "provider/controller/controller.h"
#include "provider/controller/reconcile.h"

namespace frugal::controller {

TrackedObject::TrackedObject(Controller& controller, kube::Key key, uint64_t arrival,
                             absl::Time now)
    : controller(controller),
      arrival(arrival),
      memory{.first_seen = now},
      subscription([this] { Wake(); }),
      key_(std::move(key)) {}

void TrackedObject::Run() { Reconcile(*this); }

void TrackedObject::Wake() { Schedule(controller.services().clock.Now(), Priority::kChange); }

void TrackedObject::Schedule(absl::Time when, Priority priority) {
  controller.services().reconciles.Schedule(shared_from_this(), config.load()->lane(), when,
                                            priority);
}

}  // namespace frugal::controller
