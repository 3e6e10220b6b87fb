// The placeholders in a collection's paths, headers and bodies. Pure.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "provider/base/json.h"

namespace frugal::collection {

using Parents = std::map<std::string, std::string, std::less<>>;

// What placeholders stand for in one request.
struct Values {
  // Null if there is none.
  json::value Of(std::string_view name) const;

  Parents words;  // The parents, and `id`, `key` and `etag`.
  // For `{/pointer}`: the first of these that has the field.
  std::array<JsonView, 2> fields;
};

// Without their braces or plus sign, in order.
std::vector<std::string> PlaceholdersIn(std::string_view text);
// With an "x" for each placeholder.
std::string WithoutPlaceholders(std::string_view text);
bool HasDotSegment(std::string_view path);

// Each value is put in once, and stays text. A missing one is an error.
absl::StatusOr<std::string> FillText(std::string_view text, const Values& values);
// A value is escaped, but for its slashes in `{+name}`. One that could lead elsewhere is refused.
absl::StatusOr<std::string> FillPath(std::string_view path, const Values& values,
                                     bool slash_is_a_name);
// A string that is just a placeholder takes its value's type.
absl::Status FillJson(json::value& document, const Values& values);

}  // namespace frugal::collection
