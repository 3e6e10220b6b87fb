// Reads YAML and JSON as kubectl does, and remembers where each value stood. Pure.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/base/json.h"

namespace frugal::cli {

inline constexpr size_t kMaxNesting = 100;
// Aliases may add this many bytes to a file, and ten times its size.
inline constexpr size_t kAliasAllowance = size_t{8} << 20;

// The line of a value, and of its parts. A part that has none of its own, such as one that an
// alias brought in, has its parent's.
struct LineTree {
  const LineTree& operator[](std::string_view name) const;
  const LineTree& operator[](size_t index) const;

  int line = 0;
  std::string key;
  std::vector<LineTree> children;
};

struct Document {
  json::value value;
  LineTree place;
};

// Leaves out empty documents. An error starts with "LINE: ", and never quotes a value.
absl::StatusOr<std::vector<Document>> ReadDocuments(std::string_view text);

// What YAML 1.1 makes of `text` without quotes.
json::value ResolvePlain(std::string_view text);

}  // namespace frugal::cli
