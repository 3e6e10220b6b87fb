#include "provider/cli/manifests/yaml_writer.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "provider/cli/manifests/yaml_reader.h"
#include "re2/re2.h"
#include "yaml-cpp/emitter.h"

namespace frugal::cli {
namespace {

void WriteText(std::string_view text, bool key, YAML::Emitter& out) {
  // Starting with a letter rules out numbers, dates, times and YAML's own signs.
  static const LazyRE2 kPlain = {R"([\pL/][ -~\pL]*)"};
  // yaml-cpp writes a block with no indentation or chomping indicator, so it must need neither.
  static const LazyRE2 kBlock = {R"([!-~][ -~\pL\n]*\n[ -~\pL]*[!-~]\n)"};
  if (!key && text.ends_with('\n') && RE2::FullMatch(text, *kBlock)) {
    out << YAML::Literal;
    text.remove_suffix(1);  // Whatever follows starts a new line.
  } else if (!RE2::FullMatch(text, *kPlain) || !ResolvePlain(text).is_string()) {
    out << YAML::DoubleQuoted;
  }
  out << std::string(text);
}

// What is short and flat goes on one line: a list of words, or a map of one.
bool IsSmall(const json::value& value) {
  constexpr size_t kLongest = 64;
  const auto is_word = [](const json::value& each) {
    return each.is_primitive() && !absl::StrContains(JsonView(each).text(), '\n');
  };
  const json::object* const object = value.if_object();
  const bool flat =
      object != nullptr
          ? object->empty() || (object->size() == 1 && is_word(object->begin()->value()) &&
                                !absl::StrContains(object->begin()->key(), '/'))
          : std::ranges::all_of(value.as_array(), is_word);
  return flat && json::serialize(value).size() <= kLongest;
}

void Write(const json::value& value, YAML::Emitter& out) {
  if (const json::object* const object = value.if_object()) {
    if (IsSmall(value)) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const auto& [key, member] : *object) {
      WriteText(key, /*key=*/true, out);
      Write(member, out);
    }
    out << YAML::EndMap;
  } else if (const json::array* const list = value.if_array()) {
    if (IsSmall(value)) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const json::value& element : *list) Write(element, out);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    WriteText(value.get_string(), /*key=*/false, out);
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << json::serialize(value);
  }
}

}  // namespace

std::string WriteDocument(const json::object& object) {
  YAML::Emitter out;
  Write(object, out);
  return absl::StrCat("---\n", out.c_str(), "\n");
}

}  // namespace frugal::cli
