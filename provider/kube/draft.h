// A Kubernetes object with edits that are not saved yet, so that many edits share one write.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "provider/base/json.h"

namespace frugal::kube {

struct Condition {
  std::string_view type;
  bool status = false;
  std::string_view reason;
  std::string message;
};

JsonView FindCondition(JsonView object, std::string_view type);

// Empty if nothing controls the object.
std::string_view ControllerUid(JsonView metadata);
// The entry of `ownerReferences` that makes `owner` the controller.
json::object ControllerReference(JsonView owner);

class Draft {
 public:
  explicit Draft(json::object stored) : stored_(std::move(stored)) {}

  // As last read or written, and as edited. A view may not show the edits that follow it.
  const json::object& stored() const { return stored_; }
  JsonView view() const { return edited_ ? *edited_ : stored_; }
  JsonView metadata() const { return view()["metadata"]; }
  JsonView spec() const { return view()["spec"]; }
  bool deleting() const { return static_cast<bool>(metadata()["deletionTimestamp"]); }
  std::string_view annotation(std::string_view name) const {
    return metadata()["annotations"][name].text();
  }
  bool HasFinalizer(std::string_view name) const;

  json::object& mutable_spec() { return Child(Edited(), "spec"); }
  json::object& mutable_status() { return Child(Edited(), "status"); }
  // An empty value removes it.
  void SetAnnotation(std::string_view name, std::string_view value);
  void SetFinalizer(std::string_view name, bool present);
  // Keeps the transition time while the rest stays the same. Synced is listed first, since Argo CD
  // stops at the first condition that it knows.
  void SetCondition(const Condition& condition, absl::Time now);
  void RemoveCondition(std::string_view type);

  // Merge patches, guarded by the resource version. Empty if nothing differs.
  std::optional<json::object> ObjectPatch() const;
  std::optional<json::object> StatusPatch() const;
  // Goes on from the server's reply to ObjectPatch, keeping the edits to the status.
  void Saved(json::object reply);

 private:
  json::object& Edited() { return edited_ ? *edited_ : edited_.emplace(stored_); }
  std::optional<json::object> Patch(std::initializer_list<std::string_view> parts) const;

  json::object stored_;
  std::optional<json::object> edited_;  // Copied at the first edit, which many passes never make.
};

}  // namespace frugal::kube
