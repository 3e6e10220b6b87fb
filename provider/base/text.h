// Text as users really save it, and as Kubernetes will take it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace frugal {

inline constexpr std::string_view kBom = "\xEF\xBB\xBF";

constexpr std::string_view WithoutBom(std::string_view text) {
  return text.starts_with(kBom) ? text.substr(kBom.size()) : text;
}

// The start of `text`, at most this long, and never ending inside a UTF-8 sequence.
constexpr std::string_view CutAtCharacter(std::string_view text, size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  while (most_bytes > 0 && (text[most_bytes] & 0xC0) == 0x80) --most_bytes;
  return text.substr(0, most_bytes);
}

// "a Team", or "an Environment".
inline std::string WithArticle(std::string_view kind) {
  return std::string(kind.find_first_of("AEIO") == 0 ? "an " : "a ").append(kind);
}

}  // namespace frugal
