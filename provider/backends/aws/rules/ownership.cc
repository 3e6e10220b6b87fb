#include "provider/backends/aws/rules/ownership.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace frugal::iam {
namespace {

constexpr std::string_view kPrefix = "frugal.crossplane.io/";
constexpr std::string_view kCluster = "frugal.crossplane.io/cluster";
constexpr std::string_view kNamespace = "frugal.crossplane.io/namespace";
constexpr std::string_view kName = "frugal.crossplane.io/name";

}  // namespace

json::object OwnershipTags(const Placeholders& placeholders) {
  json::object tags = {{kNamespace, placeholders.ns}, {kName, placeholders.name}};
  if (!placeholders.cluster.empty()) tags[kCluster] = placeholders.cluster;
  return tags;
}

bool IsOwnershipTag(std::string_view key) { return absl::StartsWithIgnoreCase(key, kPrefix); }

JsonView FindTag(JsonView tags, std::string_view key) {
  if (tags[key]) return tags[key];
  for (const auto& tag : tags.object()) {
    if (absl::EqualsIgnoreCase(tag.key(), key)) return tag.value();
  }
  return {};
}

Owner OwnerOf(JsonView tags, const Placeholders& placeholders) {
  const JsonView cluster = FindTag(tags, kCluster);
  const JsonView ns = FindTag(tags, kNamespace);
  const JsonView name = FindTag(tags, kName);
  if (!cluster && !ns && !name) return Owner::kNobody;
  if (ns.text() != placeholders.ns) return Owner::kElsewhere;
  const bool same_name = name.text() == placeholders.name;
  if (cluster.text() == placeholders.cluster)
    return same_name ? Owner::kThisObject : Owner::kSameNamespace;
  return !cluster && same_name ? Owner::kThisObjectIfUnnamed : Owner::kElsewhere;
}

bool IsInNamespace(JsonView tags, const Placeholders& placeholders) {
  const Owner owner = OwnerOf(tags, placeholders);
  return owner == Owner::kThisObject || owner == Owner::kSameNamespace;
}

bool IsInOtherCluster(JsonView tags, const Placeholders& placeholders) {
  return OwnerOf(tags, placeholders) != Owner::kNobody &&
         FindTag(tags, kCluster).text() != placeholders.cluster;
}

std::string DescribeOwner(JsonView tags) {
  const JsonView cluster = FindTag(tags, kCluster);
  return absl::StrCat(FindTag(tags, kNamespace).text(), "/", FindTag(tags, kName).text(),
                      cluster ? " in cluster " : " in an unnamed cluster", cluster.text());
}

}  // namespace frugal::iam
