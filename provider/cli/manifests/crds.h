// The package's CRDs, built into the program.
#pragma once

#include <string_view>

#include "absl/types/span.h"

namespace frugal::cli {

// The YAML of each.
absl::Span<const std::string_view> CrdTexts();

}  // namespace frugal::cli
