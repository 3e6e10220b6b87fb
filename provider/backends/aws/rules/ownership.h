// The tags that say which object a role or managed policy belongs to. Pure.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "provider/backends/aws/rules/placeholders.h"
#include "provider/base/json.h"

namespace frugal::iam {

// They hold names and no UID, so that a cluster which is rebuilt knows its own.
json::object OwnershipTags(const Placeholders& placeholders);
bool IsOwnershipTag(std::string_view key);

enum class Owner : uint8_t {
  kNobody,
  kThisObject,
  kThisObjectIfUnnamed,  // The same namespace and name, from a config that named no cluster.
  kSameNamespace,
  kElsewhere,
};

Owner OwnerOf(JsonView tags, const Placeholders& placeholders);
// The owner is some object of this namespace and cluster.
bool IsInNamespace(JsonView tags, const Placeholders& placeholders);
// The owner is some object of another cluster.
bool IsInOtherCluster(JsonView tags, const Placeholders& placeholders);
// Such as "team-a/web in cluster prod".
std::string DescribeOwner(JsonView tags);

// Ignores case, as IAM does for a role's tags.
JsonView FindTag(JsonView tags, std::string_view key);

}  // namespace frugal::iam
