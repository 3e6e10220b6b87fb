#include "provider/backends/collection/openapi/words.h"

#include "absl/strings/ascii.h"
#include "re2/re2.h"

namespace frugal::collection::openapi {

std::string SingularInCamelCase(std::string_view segment) {
  std::string name;
  bool starts_word = true;
  for (const char letter : segment) {
    const bool counts = name.empty() ? absl::ascii_isalpha(letter) : absl::ascii_isalnum(letter);
    if (counts) name += starts_word ? absl::ascii_toupper(letter) : letter;
    starts_word = !counts;
  }
  static constexpr LazyRE2 kIes = {"ies$"};
  static constexpr LazyRE2 kEs = {"(ch|sh|x|ss|[Ss]tatus|[Aa]lias)es$"};
  static constexpr LazyRE2 kS = {"([^sui]|[Aa]pi)s$"};
  const bool uncountable = name.ends_with("lias") || name.ends_with("Sys");
  if (!uncountable && !RE2::Replace(&name, *kIes, "y") && !RE2::Replace(&name, *kEs, R"(\1)"))
    RE2::Replace(&name, *kS, R"(\1)");
  return name;
}

std::string LowerPlural(std::string_view kind) {
  std::string name = absl::AsciiStrToLower(kind);
  static constexpr LazyRE2 kY = {"([^aeiou])y$"};
  static constexpr LazyRE2 kHiss = {"(ch|sh|x|s)$"};
  return RE2::Replace(&name, *kY, R"(\1ies)") || RE2::Replace(&name, *kHiss, R"(\1es)")
             ? name
             : name + "s";
}

std::string Folded(std::string_view name) {
  std::string folded = absl::AsciiStrToLower(name);
  std::erase_if(folded, [](char letter) { return !absl::ascii_isalnum(letter); });
  return folded;
}

}  // namespace frugal::collection::openapi
