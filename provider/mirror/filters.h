// A template's placeholders, and the small fixed set of filters in them. Pure.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/base/json.h"

namespace frugal::mirror {

// What stands between "${" and "}": a pointer, and the filters that its value goes through.
class Placeholder {
 public:
  // Takes one from the start of `text`, which is "${/".
  static absl::StatusOr<Placeholder> Consume(std::string_view& text);

  const std::string& pointer() const { return pointer_; }
  // The last filter makes text, whatever the field would take.
  bool wants_text() const { return !calls_.empty() && calls_.back().front() != "default"; }
  // Null, from a field that is missing, stays null until a `default`.
  absl::StatusOr<json::value> Filter(json::value value) const;

 private:
  std::string pointer_;
  std::vector<std::vector<std::string>> calls_;  // Each a name, and its arguments.
};

inline constexpr size_t kMaxChildBytes = size_t{1} << 20;

// The value at a JSON Pointer, or with a `*` in it, the list of those in every member. Empty if
// there is no such field, or no such list.
std::optional<json::value> Select(JsonView item, std::string_view pointer);

// A name that suits any kind and any label. No two texts give the same one, short of a collision in
// 48 bits of SHA-256. `length` is from 16 to 63.
std::string Slug(std::string_view text, size_t length);

}  // namespace frugal::mirror
