#include "provider/mirror/child.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "provider/base/json_values.h"
#include "provider/kube/draft.h"
#include "provider/schema/subset.h"

namespace frugal::mirror {
namespace {

constexpr size_t kDigestLength = 12;

bool Is(JsonView object, std::string_view api_version, std::string_view kind) {
  return object["kind"].text() == kind && object["apiVersion"].text() == api_version;
}

// Server-side apply tells the entries of Kubernetes' own lists apart by these.
bool IdentifiesEntry(std::string_view key) {
  static constexpr std::array<std::string_view, 11> kKeys = {
      "name", "containerPort", "port",        "protocol",          "mountPath", "devicePath",
      "ip",   "type",          "topologyKey", "whenUnsatisfiable", "key"};
  return std::ranges::count(kKeys, key) > 0;
}

json::value ShapeOf(JsonView value, bool in_list = false) {
  if (value.is_array()) {
    json::array entries;
    for (const JsonView entry : value.array()) {
      if (entry.is_object()) entries.push_back(ShapeOf(entry, /*in_list=*/true));
    }
    return entries;
  }
  json::object shape;
  for (const auto& [key, member] : value.object()) {
    shape[key] = in_list && IdentifiesEntry(key) ? member : ShapeOf(member);
  }
  return shape;
}

std::string DigestOf(JsonView value) { return Digest(CanonicalText(value), kDigestLength); }

JsonView TrueCondition(JsonView child, std::string_view type) {
  const JsonView condition = kube::FindCondition(child, type);
  return condition["status"].text() == "True" ? condition : JsonView();
}

Health Failure(JsonView condition) {
  const std::string_view message = condition["message"].text();
  return {Phase::kFailed,
          absl::StrCat(condition["reason"].text(), message.empty() ? "" : ": ", message)};
}

Health WorkloadHealth(JsonView child) {
  const JsonView status = child["status"];
  if (status["observedGeneration"].integer() < child["metadata"]["generation"].integer()) return {};
  if (const JsonView failure = TrueCondition(child, "ReplicaFailure")) return Failure(failure);
  const JsonView progress = kube::FindCondition(child, "Progressing");
  if (progress["status"].text() == "False") return Failure(progress);
  const int64_t replicas = child["spec"]["replicas"].integer().value_or(1);
  const auto reached = [&](std::string_view count) {
    return status[count].integer().value_or(0) >= replicas;
  };
  const bool rolling = Is(child, "apps/v1", "Deployment") &&
                       (!reached("updatedReplicas") || status["replicas"].integer() > replicas);
  return {reached("readyReplicas") && !rolling ? Phase::kReady : Phase::kPending};
}

Health ManagedHealth(JsonView child) {
  const JsonView synced = kube::FindCondition(child, "Synced");
  if (!synced || synced["observedGeneration"].integer().value_or(INT64_MAX) <
                     child["metadata"]["generation"].integer())
    return {};
  if (synced["status"].text() == "False") return Failure(synced);
  return {TrueCondition(child, "Ready") ? Phase::kReady : Phase::kPending};
}

}  // namespace

Wanted Wanted::Of(Rendered rendered, std::string_view item_id, const json::object& owner) {
  Wanted wanted{.manifest = std::move(rendered.manifest)};
  const JsonView view(wanted.manifest);
  wanted.name = view["metadata"]["name"].text();
  if (IsJob(view)) {
    rendered.inputs["id"] = item_id;
    wanted.revision = DigestOf(rendered.inputs);
  } else if (Is(view, "apps/v1", "ReplicaSet")) {
    wanted.revision = DigestOf(view["spec"]["template"]);
  }
  const std::string shape = DigestOf(ShapeOf(view));

  json::object& metadata = Child(wanted.manifest, "metadata");
  metadata["ownerReferences"].emplace_array().push_back(owner);
  Child(metadata, "labels")[kMirrorLabel] = JsonView(owner)["uid"].text();
  json::object& annotations = Child(metadata, "annotations");
  annotations[kItemAnnotation] = item_id;
  annotations[kShapeAnnotation] = shape;
  annotations[kRevisionAnnotation] = wanted.revision;
  wanted.hash = DigestOf(wanted.manifest);
  annotations[kHashAnnotation] = wanted.hash;
  return wanted;
}

std::string Wanted::FingerprintOf(JsonView child) const {
  return DigestOf(schema::Subset().Project(manifest, child));
}

bool IsJob(JsonView object) { return Is(object, "batch/v1", "Job"); }

Health HealthOf(JsonView child) {
  if (IsJob(child)) {
    if (const JsonView failure = TrueCondition(child, "Failed")) return Failure(failure);
    return {TrueCondition(child, "Complete") ? Phase::kSucceeded : Phase::kPending};
  }
  if (child["apiVersion"].text() == "apps/v1" && child["spec"]["replicas"]) {
    return WorkloadHealth(child);
  }
  if (child["spec"]["forProvider"].present()) return ManagedHealth(child);
  const bool waiting = kube::FindCondition(child, "Ready") && !TrueCondition(child, "Ready");
  return {waiting ? Phase::kPending : Phase::kReady};
}

std::string_view AnnotationOf(JsonView object, std::string_view name) {
  return object["metadata"]["annotations"][name].text();
}

void TrimChild(json::object& child) {
  if (!child.contains("status")) return;
  json::object kept;
  for (const std::string_view key :
       {"conditions", "observedGeneration", "replicas", "readyReplicas", "updatedReplicas"}) {
    if (const JsonView value = JsonView(child)["status"][key]) kept[key] = value.Copy();
  }
  child["status"] = std::move(kept);
}

json::object WithoutOwner(JsonView child, std::string_view owner_uid) {
  json::object patch;
  json::object& metadata = Child(patch, "metadata");
  metadata["resourceVersion"] = child["metadata"]["resourceVersion"].text();
  json::array& others = metadata["ownerReferences"].emplace_array();
  for (const JsonView owner : child["metadata"]["ownerReferences"].array()) {
    if (owner["uid"].text() != owner_uid) others.push_back(owner.Copy());
  }
  return patch;
}

json::value CreatedFieldsAsApplied(JsonView child, std::string_view manager) {
  json::array entries;
  json::object ours;
  bool created = false;
  for (const json::value& entry : child["metadata"]["managedFields"].array()) {
    const JsonView view(entry);
    if (view["manager"].text() != manager || view["subresource"]) {
      entries.push_back(entry);
      continue;
    }
    created = created || view["operation"].text() == "Update";
    ApplyMergePatch(ours, view.object());
  }
  if (!created) return nullptr;
  ours["operation"] = "Apply";
  entries.emplace_back(std::move(ours));
  return entries;
}

}  // namespace frugal::mirror
