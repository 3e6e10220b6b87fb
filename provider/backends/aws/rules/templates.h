// Mistakes in a guardrail's own text that would let it fail open. Pure.
#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace frugal::iam {

// Refuses an ARN that lacks a part which its service always has. Tools such as Flux replace a
// `${placeholder}` that they do not know with nothing, and the rule would then match nothing.
absl::Status CheckNothingVanished(std::string_view text);

// Refuses a name template by which two namespaces can arrive at the same name.
absl::Status CheckNameTemplate(std::string_view text);

// Refuses a pattern by which one namespace also matches the names of another.
absl::Status CheckNamespacePattern(std::string_view text);

absl::Status Vanished(std::string_view what);

}  // namespace frugal::iam
