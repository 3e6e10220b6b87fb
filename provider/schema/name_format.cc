#include "provider/schema/name_format.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace frugal::schema {
namespace {

const LazyRE2 kPlaceholder = {R"(([^{]*)\{(\w+)\})"};

}  // namespace

std::string FormatName(std::string_view format, JsonView values) {
  std::string name;
  std::string_view literal;
  std::string_view field;
  while (RE2::Consume(&format, *kPlaceholder, &literal, &field)) {
    absl::StrAppend(&name, literal, values[field].id());
  }
  return name.append(format);
}

json::object ParseName(std::string_view format, std::string_view name) {
  json::object values;
  std::string_view literal;
  std::string_view field;
  while (RE2::Consume(&format, *kPlaceholder, &literal, &field)) {
    if (!absl::ConsumePrefix(&name, literal)) return {};
    const std::string_view next = format.substr(0, format.find('{'));
    // Only an environment's name, or the last part, can hold the separator.
    const size_t end = next.empty()             ? name.size()
                       : field == "environment" ? name.rfind(next)
                                                : name.find(next);
    if (end == 0 || end == std::string_view::npos) return {};
    values[field] = name.substr(0, end);
    name.remove_prefix(end);
  }
  return name == format ? values : json::object();
}

}  // namespace frugal::schema
