// IAM policy documents: reading them strictly, and comparing them by meaning. Pure.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/base/json.h"

namespace frugal::iam {

// Ten times what IAM stores, so that any layout fits.
inline constexpr size_t kLongestDocument = 131'072;

// The document in one shape, with its statements in the order written: `Statement` is a list,
// every action, resource, principal and condition value is a sorted list of strings, and keys are
// sorted. Refuses what could be read in two ways: a repeated or unknown key, an unknown Effect.
absl::StatusOr<json::object> ParseDocument(std::string_view text);

// IAM's limits, which count no white space.
inline constexpr size_t kLongestManagedPolicy = 6144;
inline constexpr size_t kLongestInlinePolicies = 10'240;  // Of one role, together.
absl::Status CheckLength(std::string_view text, size_t longest);

// What to send to IAM for a document that ParseDocument accepts.
std::string_view TrimDocument(std::string_view text);

// Compact text that is the same however IAM lays out or orders the document. `wire` is as IAM sent
// it, percent-encoded. A document that cannot be parsed is only decoded.
std::string NormalizeDocument(std::string_view wire);

// True if they differ at most in what IAM rewrites or ignores. False if either cannot be parsed.
bool SameDocument(std::string_view a, std::string_view b, std::string_view partition);

// The ARN that IAM stores for a principal that is a bare account ID; any other is unchanged.
std::string ExpandPrincipal(std::string_view principal, std::string_view partition);

}  // namespace frugal::iam
