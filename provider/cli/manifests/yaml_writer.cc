#include "provider/cli/manifests/yaml_writer.h"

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

void Write(const json::value& value, YAML::Emitter& out) {
  if (const json::object* const object = value.if_object()) {
    if (object->empty()) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const auto& [key, member] : *object) {
      WriteText(key, /*key=*/true, out);
      Write(member, out);
    }
    out << YAML::EndMap;
  } else if (const json::array* const list = value.if_array()) {
    if (list->empty()) out << YAML::Flow;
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
