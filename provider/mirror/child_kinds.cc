#include "provider/mirror/child_kinds.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "provider/base/status.h"
#include "re2/re2.h"

namespace frugal::mirror {
namespace {

absl::StatusOr<kube::Resource> ParseKind(std::string_view text) {
  for (const kube::Resource& known :
       {kube::Resource{"apps", "v1", "ReplicaSet", "replicasets"},
        kube::Resource{"apps", "v1", "Deployment", "deployments"},
        kube::Resource{"batch", "v1", "Job", "jobs"},
        kube::Resource{"", "v1", "ConfigMap", "configmaps"},
        kube::Resource{"", "v1", "Service", "services"},
        kube::Resource{"networking.k8s.io", "v1", "Ingress", "ingresses"}}) {
    if (absl::EqualsIgnoreCase(text, known.kind)) return known;
  }
  static constexpr LazyRE2 kKind = {R"((?:([a-z0-9.-]+)/)?(v[a-z0-9]+)/([A-Z]\w*)=([a-z0-9-]+))"};
  kube::Resource kind;
  if (RE2::FullMatch(text, *kKind, &kind.group, &kind.version, &kind.kind, &kind.plural)) {
    // The provider also writes to its own kinds as their controller, and those fields are not a
    // template's.
    if (kind.group.ends_with(".frugal.crossplane.io")) kind.manager = "provider-frugal-mirror";
    return kind;
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "\"%s\" is not one of %s; write another kind as APIVERSION/KIND=PLURAL, such as "
      "v1/Secret=secrets",
      text, kDefaultChildKinds));
}

}  // namespace

absl::StatusOr<std::vector<kube::Resource>> ParseChildKinds(std::string_view text) {
  std::vector<kube::Resource> kinds;
  for (const std::string_view part : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    ASSIGN_OR_RETURN(kube::Resource kind, ParseKind(absl::StripAsciiWhitespace(part)));
    if (std::ranges::count(kinds, kind.Name(), &kube::Resource::Name) > 0) {
      return absl::InvalidArgumentError(absl::StrFormat("%s is named twice", kind.Name()));
    }
    kinds.push_back(std::move(kind));
  }
  return kinds;
}

}  // namespace frugal::mirror
