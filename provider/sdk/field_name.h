// Field names that the compiler checks.
#pragma once

#include <array>
#include <string_view>

namespace frugal::sdk {

// A Protobuf field's name as manifests spell it.
template <size_t kSize>
struct JsonName {
  consteval JsonName(const char (&name)[kSize]) {
    for (size_t i = 0; i + 1 < kSize; ++i) {
      const bool capital = i > 0 && name[i - 1] == '_' && name[i] >= 'a';
      if (name[i] != '_') text[size++] = static_cast<char>(capital ? name[i] - 'a' + 'A' : name[i]);
    }
  }

  std::array<char, kSize> text{};
  size_t size = 0;
};

// `Proof` is a type that exists only if the field does.
template <typename Proof, JsonName kName>
inline constexpr std::string_view kFieldName(kName.text.data(), kName.size);

}  // namespace frugal::sdk

// FIELD_OF(Pages, build_type) is "buildType", and does not compile if Pages has no such field.
#define FIELD_OF(Message, name) (::frugal::sdk::kFieldName<decltype(&Message::clear_##name), #name>)
// Likewise, for the parameters of the kind at hand.
#define FIELD(name) FIELD_OF(Spec, name)
