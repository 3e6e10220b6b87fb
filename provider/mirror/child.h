// One child: the marks that a Mirror puts on it, and how it is doing. Pure.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "provider/base/json.h"
#include "provider/mirror/template.h"

namespace frugal::mirror {

// Selects the children of all Mirrors. Its value is the Mirror's UID.
inline constexpr std::string_view kMirrorLabel = "collection.frugal.crossplane.io/mirror";
// The ID of the child's item.
inline constexpr std::string_view kItemAnnotation = "collection.frugal.crossplane.io/item";
// A digest of all that was applied.
inline constexpr std::string_view kHashAnnotation = "collection.frugal.crossplane.io/hash";
// A digest of which fields and list entries were applied, without their values.
inline constexpr std::string_view kShapeAnnotation = "collection.frugal.crossplane.io/shape";
// A digest of what only a new object can take on: a Job's item, or a ReplicaSet's pod template.
inline constexpr std::string_view kRevisionAnnotation = "collection.frugal.crossplane.io/revision";

// A child as its Mirror wants it.
struct Wanted {
  // `owner` is the Mirror's owner reference.
  static Wanted Of(Rendered rendered, std::string_view item_id, const json::object& owner);

  // A digest of the values that `child` has in the wanted fields.
  std::string FingerprintOf(JsonView child) const;

  std::string name;
  json::object manifest;
  std::string hash;
  std::string revision;
};

enum class Phase : uint8_t { kPending, kReady, kSucceeded, kFailed };

struct Health {
  Phase phase = Phase::kPending;
  std::string reason;  // Why it failed.
};

bool IsJob(JsonView object);
Health HealthOf(JsonView child);
std::string_view AnnotationOf(JsonView object, std::string_view name);
// Drops the parts of the status that HealthOf does not read.
void TrimChild(json::object& child);

// A merge patch that removes one owner reference from exactly this version of the child.
json::object WithoutOwner(JsonView child, std::string_view owner_uid);

// The child's `managedFields`, with what our POST set counted as applied, so that an apply can
// remove it. Null if there is nothing to change.
json::value CreatedFieldsAsApplied(JsonView child, std::string_view manager);

}  // namespace frugal::mirror
