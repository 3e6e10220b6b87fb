// Takes secret values out of what an API has echoed. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "provider/base/json.h"

namespace frugal::sdk {

// Not thread-safe.
class Redactor {
 public:
  // Anything shorter would mask ordinary words, and so give itself away.
  static constexpr size_t kShortestSecret = 6;

  void Add(std::string_view secret);

  // Masks each secret as it is, escaped for JSON or a URL, in Base64, or cut short.
  std::string Text(std::string_view text) const;
  absl::Status Error(const absl::Status& status) const;
  // Every string in `value`.
  void Strings(json::value& value) const;

 private:
  std::vector<std::string> forms_;
};

}  // namespace frugal::sdk
