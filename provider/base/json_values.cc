#include "provider/base/json_values.h"

#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace frugal {
namespace {

void AppendCanonical(const json::value& value, std::string& out);

void AppendCanonical(const json::object& object, std::string& out) {
  std::vector<const json::key_value_pair*> members;
  members.reserve(object.size());
  for (const auto& member : object) members.push_back(&member);
  std::ranges::sort(members, {}, [](const auto* member) { return member->key(); });
  out += '{';
  for (const auto* member : members) {
    if (member != members.front()) out += ',';
    absl::StrAppend(&out, json::serialize(member->key()), ":");
    AppendCanonical(member->value(), out);
  }
  out += '}';
}

void AppendCanonical(const json::value& value, std::string& out) {
  if (value.is_object()) return AppendCanonical(value.get_object(), out);
  if (value.is_array()) {
    out += '[';
    for (const json::value& element : value.get_array()) {
      if (&element != value.get_array().begin()) out += ',';
      AppendCanonical(element, out);
    }
    out += ']';
  } else if (const std::optional<int64_t> whole = JsonView(value).integer()) {
    absl::StrAppend(&out, *whole);
  } else if (value.is_double() && std::isfinite(value.get_double())) {
    std::array<char, 32> text{};  // Boost would write 0.5 as 5E-1.
    out.append(text.begin(), std::to_chars(text.begin(), text.end(), value.get_double()).ptr);
  } else {
    out += json::serialize(value);
  }
}

}  // namespace

std::string CanonicalText(JsonView value) {
  std::string text;
  if (value.is_object()) {
    AppendCanonical(value.object(), text);
  } else {
    AppendCanonical(value.Copy(), text);
  }
  return text;
}

std::string AsText(JsonView value) {
  const json::value copy = value.Copy();
  return copy.is_string() ? std::string(value.text()) : CanonicalText(copy);
}

std::string Digest(std::string_view text, size_t length) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data());
  return absl::WebSafeBase64Escape({reinterpret_cast<const char*>(hash.data()), hash.size()})
      .substr(0, length);
}

bool IsEmpty(JsonView value) {
  if (value.is_object()) return value.object().empty();
  if (value.is_array()) return value.array().empty();
  const json::value scalar = value.Copy();
  return scalar.is_null() || scalar == false || scalar == "" || value.integer() == 0;
}

std::vector<std::string> Strings(JsonView list) {
  std::vector<std::string> strings;
  for (const JsonView element : list.array()) strings.emplace_back(element.text());
  return strings;
}

std::string PointerTo(std::string_view parent, std::string_view key) {
  return absl::StrCat(parent, "/", absl::StrReplaceAll(key, {{"~", "~0"}, {"/", "~1"}}));
}

void Erase(json::value& root, std::string_view pointer) {
  if (pointer.empty()) {
    root = nullptr;
    return;
  }
  const std::string_view token = pointer.substr(1, pointer.find('/', 1) - 1);
  const std::string_view rest = pointer.substr(1 + token.size());
  if (json::object* const object = root.if_object()) {
    auto* const member = object->find(absl::StrReplaceAll(token, {{"~1", "/"}, {"~0", "~"}}));
    if (member == object->end()) return;
    if (!rest.empty()) return Erase(member->value(), rest);
    object->erase(member);
  } else if (json::array* const list = root.if_array()) {
    if (token == "*") {
      for (json::value& element : *list) Erase(element, rest);
    } else if (size_t index = 0; absl::SimpleAtoi(token, &index) && index < list->size()) {
      Erase((*list)[index], rest);
    }
  }
}

absl::Status Put(json::value& root, std::string_view pointer, json::value value) {
  boost::system::error_code error;
  if (std::ranges::count(pointer, '/') < kMaxJsonDepth / 2 &&
      root.set_at_pointer(pointer, std::move(value), error) != nullptr) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "nothing can be put at %s, which is too deep or does not lead through objects and existing "
      "list elements; correct the pointer",
      pointer));
}

}  // namespace frugal
