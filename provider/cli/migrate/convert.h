// Turns other controllers' objects into ours. Pure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "provider/cli/manifests/manifests.h"
#include "provider/cli/manifests/validator.h"

namespace frugal::cli {

enum class PolicyLimit : uint8_t { kKeep, kNoDelete, kObserve };

struct ConvertOptions {
  std::string ns;  // For objects that have none.
  PolicyLimit policies = PolicyLimit::kKeep;
  std::string owner;  // The organisation, for what names a team by its slug alone.
  std::vector<const schema::Schema*> kinds;
};

struct Conversion {
  std::optional<json::object> object;
  // What was not carried over, or needs a hand. Each begins with its file and line.
  std::vector<std::string> warnings;
};

// The kind that one of theirs becomes.
std::string_view KindFor(std::string_view theirs);

// Whether it belongs to provider-upjet-github, provider-upjet-aws's IAM or iam-manager, or is a
// Composition of their kinds.
bool IsConvertible(const Manifest& manifest);
Conversion Convert(const Manifest& manifest, const ConvertOptions& options, Validator& validator);

}  // namespace frugal::cli
