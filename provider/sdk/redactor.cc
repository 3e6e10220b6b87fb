#include "provider/sdk/redactor.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "provider/base/status.h"
#include "provider/base/text.h"
#include "provider/http/url.h"

namespace frugal::sdk {
namespace {

// A quotation that was cut short is known by this much of its start.
constexpr size_t kTellingStart = 16;

void Mask(std::string_view secret, std::string& text) {
  constexpr std::string_view kMask = "***";
  const std::string_view start = secret.substr(0, kTellingStart);
  for (size_t at = text.find(start); at != std::string::npos; at = text.find(start, at)) {
    const std::string_view rest = std::string_view(text).substr(at);
    const auto length = static_cast<size_t>(std::ranges::mismatch(rest, secret).in1 - rest.begin());
    // Text that only starts alike, such as another URL of the same server, goes on differently.
    const bool quoted =
        length == secret.size() || length == rest.size() || absl::StrContains(".)\"", rest[length]);
    if (quoted) text.replace(at, length, kMask);
    at += quoted ? kMask.size() : 1;
  }
}

}  // namespace

void Redactor::Add(std::string_view secret) {
  secret = absl::StripAsciiWhitespace(WithoutBom(secret));
  if (secret.size() < kShortestSecret) return;
  const std::string quoted = json::serialize(secret);
  for (const std::string& form : {std::string(secret), quoted.substr(1, quoted.size() - 2),
                                  http::Escape(secret), absl::Base64Escape(secret)}) {
    if (!absl::c_linear_search(forms_, form)) forms_.push_back(form);
  }
}

std::string Redactor::Text(std::string_view text) const {
  std::string redacted(text);
  for (const std::string& form : forms_) Mask(form, redacted);
  return redacted;
}

absl::Status Redactor::Error(const absl::Status& status) const {
  return status.ok() ? status : WithMessage(status, Text(status.message()));
}

void Redactor::Strings(json::value& value) const {
  if (forms_.empty()) return;
  if (value.is_string()) {
    value = Text(value.get_string());
  } else if (json::array* const list = value.if_array()) {
    for (json::value& element : *list) Strings(element);
  } else if (json::object* const object = value.if_object()) {
    for (auto& member : *object) Strings(member.value());
  }
}

}  // namespace frugal::sdk
