#include "provider/kube/draft.h"

#include <algorithm>

#include "provider/base/clock.h"
#include "provider/base/text.h"

namespace frugal::kube {
namespace {

// Kubernetes refuses a longer message, and an API's error text can be any length.
constexpr size_t kLongestMessage = 4096;

auto HasType(std::string_view type) {
  return
      [type](const json::value& condition) { return JsonView(condition)["type"].text() == type; };
}

}  // namespace

std::string_view ControllerUid(JsonView metadata) {
  for (const JsonView owner : metadata["ownerReferences"].array()) {
    if (owner["controller"].flag()) return owner["uid"].text();
  }
  return "";
}

json::object ControllerReference(JsonView owner) {
  return {{"apiVersion", owner["apiVersion"].text()},
          {"kind", owner["kind"].text()},
          {"name", owner["metadata"]["name"].text()},
          {"uid", owner["metadata"]["uid"].text()},
          {"controller", true},
          {"blockOwnerDeletion", true}};
}

bool Draft::HasFinalizer(std::string_view name) const {
  return std::ranges::any_of(metadata()["finalizers"].array(), [&](const json::value& value) {
    return JsonView(value).text() == name;
  });
}

JsonView FindCondition(JsonView object, std::string_view type) {
  const json::array& conditions = object["status"]["conditions"].array();
  const auto* const found = std::ranges::find_if(conditions, HasType(type));
  return found == conditions.end() ? JsonView() : JsonView(*found);
}

void Draft::SetAnnotation(std::string_view name, std::string_view value) {
  if (annotation(name) == value) return;
  json::object& annotations = Child(Child(Edited(), "metadata"), "annotations");
  if (value.empty()) {
    annotations.erase(name);
  } else {
    annotations[name] = value;
  }
}

void Draft::SetFinalizer(std::string_view name, bool present) {
  if (HasFinalizer(name) == present) return;
  json::array finalizers;
  for (const json::value& other : metadata()["finalizers"].array()) {
    if (JsonView(other).text() != name) finalizers.push_back(other);
  }
  if (present) finalizers.emplace_back(name);
  Child(Edited(), "metadata")["finalizers"] = std::move(finalizers);
}

void Draft::SetCondition(const Condition& condition, absl::Time now) {
  json::object fresh = {{"type", condition.type},
                        {"status", condition.status ? "True" : "False"},
                        {"reason", condition.reason}};
  if (!condition.message.empty())
    fresh["message"] = CutAtCharacter(condition.message, kLongestMessage);
  const JsonView old = FindCondition(stored_, condition.type);
  const bool same = std::ranges::all_of(
      std::initializer_list<std::string_view>{"status", "reason", "message"},
      [&](std::string_view key) { return old[key].text() == JsonView(fresh)[key].text(); });
  fresh["lastTransitionTime"] =
      same ? std::string(old["lastTransitionTime"].text()) : FormatTimestamp(now);
  fresh["observedGeneration"] = metadata()["generation"].integer().value_or(0);

  json::value& list = mutable_status()["conditions"];
  json::array& conditions = list.is_array() ? list.get_array() : list.emplace_array();
  if (auto* const found = std::ranges::find_if(conditions, HasType(condition.type));
      found != conditions.end()) {
    *found = std::move(fresh);
  } else {
    conditions.push_back(std::move(fresh));
  }
  std::ranges::stable_partition(conditions, HasType("Synced"));
}

void Draft::RemoveCondition(std::string_view type) {
  if (!FindCondition(view(), type)) return;
  json::array& conditions = mutable_status()["conditions"].as_array();
  conditions.erase(std::ranges::find_if(conditions, HasType(type)));
}

std::optional<json::object> Draft::Patch(std::initializer_list<std::string_view> parts) const {
  if (!edited_) return std::nullopt;
  json::object patch;
  for (const std::string_view part : parts) {
    json::object changes = MakeMergePatch(JsonView(stored_)[part].object(), view()[part].object());
    if (!changes.empty()) patch[part] = std::move(changes);
  }
  if (patch.empty()) return std::nullopt;
  Child(patch, "metadata")["resourceVersion"] = metadata()["resourceVersion"].text();
  return patch;
}

std::optional<json::object> Draft::ObjectPatch() const { return Patch({"metadata", "spec"}); }
std::optional<json::object> Draft::StatusPatch() const { return Patch({"status"}); }

void Draft::Saved(json::object reply) {
  Child(reply, "metadata").erase("managedFields");
  json::object status = std::move(mutable_status());
  // Our own edit of the spec does not outdate the conditions that were set along with it.
  const json::value generation = JsonView(reply)["metadata"]["generation"].Copy();
  if (json::value* const conditions = status.if_contains("conditions");
      conditions != nullptr && conditions->is_array()) {
    for (json::value& condition : conditions->get_array()) {
      if (JsonView(condition)["observedGeneration"].Copy() ==
          JsonView(stored_)["metadata"]["generation"].Copy()) {
        condition.as_object()["observedGeneration"] = generation;
      }
    }
  }
  stored_ = std::move(reply);
  edited_.reset();
  Edited()["status"] = std::move(status);
}

}  // namespace frugal::kube
