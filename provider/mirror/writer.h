// Carries out a plan's steps, and notes what came of each.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "provider/base/clock.h"
#include "provider/kube/client.h"
#include "provider/mirror/children.h"
#include "provider/mirror/plan.h"

namespace frugal::mirror {

class ChildWriter {
 public:
  ChildWriter(kube::Client& client, Children& children, Clock& clock, const MirrorSpec& spec,
              Notes& notes)
      : client_(client), children_(children), clock_(clock), spec_(spec), notes_(notes) {}

  // Blocks. A child that cannot be written fails alone, in its note. An error means that the API
  // server is in trouble, and the round should end.
  absl::Status Perform(const ChildWrite& step);

 private:
  // Each returns the child as stored.
  absl::StatusOr<json::object> Create(const ChildWrite& step);
  absl::StatusOr<json::object> Apply(const ChildWrite& step, std::string_view uid, bool reshapes);
  absl::StatusOr<json::object> ApplyOrReplace(const ChildWrite& step, Note& note);
  absl::StatusOr<json::object> Replace(const ChildWrite& step, Note& note);
  absl::Status Delete(const ChildWrite& step, Note& note);
  absl::Status Write(const ChildWrite& step, Note& note);
  void CountWrite(Note& note) const;
  kube::Key KeyOf(const ChildWrite& step) const;

  kube::Client& client_;
  Children& children_;
  Clock& clock_;
  const MirrorSpec& spec_;
  Notes& notes_;
  int outages_ = 0;
  bool last_failed_ = false;
};

}  // namespace frugal::mirror
