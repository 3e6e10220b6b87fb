// The kinds of object that Mirrors may make.
#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/kube/client.h"

namespace frugal::mirror {

inline constexpr std::string_view kDefaultChildKinds =
    "ReplicaSet,Deployment,Job,ConfigMap,Service,Ingress";

// Reads a list with commas. Each is one of the default kinds, or `APIVERSION/KIND=PLURAL` such as
// `v1/Secret=secrets`. An empty list allows none.
absl::StatusOr<std::vector<kube::Resource>> ParseChildKinds(std::string_view text);

}  // namespace frugal::mirror
