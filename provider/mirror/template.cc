#include "provider/mirror/template.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "provider/base/json_values.h"
#include "provider/base/status.h"
#include "re2/re2.h"

namespace frugal::mirror {
namespace {

constexpr std::string_view kOpen = "${/";

bool IsOneOf(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, key) > 0;
}

// Whether a value is text, or a list or map of text, or may be anything.
enum class Expect : uint8_t { kAnything, kText, kTexts, kEnv };

Expect Below(Expect parent, std::string_view key) {
  if (parent == Expect::kTexts || key == "name") return Expect::kText;
  if (parent == Expect::kEnv && key == "value") return Expect::kText;
  if (key == "env") return Expect::kEnv;
  const bool texts =
      IsOneOf(key, {"labels", "matchLabels", "annotations", "nodeSelector", "command", "args"});
  return texts ? Expect::kTexts : Expect::kAnything;
}

int DepthOf(JsonView value) {
  int depth = 0;
  for (const auto& member : value.object()) depth = std::max(depth, 1 + DepthOf(member.value()));
  for (const JsonView element : value.array()) depth = std::max(depth, 1 + DepthOf(element));
  return depth;
}

class Renderer {
 public:
  explicit Renderer(JsonView item) : item_(item) {}

  absl::Status Fill(json::value& value, Expect expect) {
    if (json::object* const object = value.if_object()) {
      for (auto& member : *object)
        RETURN_IF_ERROR(Fill(member.value(), Below(expect, member.key())));
    } else if (json::array* const list = value.if_array()) {
      const Expect each = expect == Expect::kTexts ? Expect::kText : expect;
      for (json::value& element : *list) RETURN_IF_ERROR(Fill(element, each));
    } else if (const std::string_view text = JsonView(value).text();
               absl::StrContains(text, kOpen)) {
      const bool alone = text.starts_with(kOpen) && text.find('}') == text.size() - 1;
      ASSIGN_OR_RETURN(value, alone && expect != Expect::kText ? Typed(text, expect) : Text(text));
    }
    return absl::OkStatus();
  }

  json::object TakeInputs() { return std::move(inputs_); }

 private:
  // `placeholder` is "${/pointer}".
  absl::StatusOr<JsonView> Field(std::string_view placeholder) {
    const std::string_view pointer = placeholder.substr(2, placeholder.size() - 3);
    const JsonView field = item_.At(pointer);
    if (!field) {
      return absl::InvalidArgumentError(
          absl::StrFormat("it has no value at %s, which the template uses", pointer));
    }
    bytes_ += AsText(field).size();
    if (bytes_ > kMaxChildBytes) {
      return absl::OutOfRangeError(
          absl::StrFormat("it puts more than %d MiB into its child", kMaxChildBytes >> 20));
    }
    inputs_[pointer] = field.Copy();
    return field;
  }

  absl::StatusOr<json::value> Typed(std::string_view placeholder, Expect expect) {
    ASSIGN_OR_RETURN(const JsonView field, Field(placeholder));
    json::value value = field.Copy();
    if (expect != Expect::kTexts) return value;
    if (json::object* const object = value.if_object()) {
      for (auto& member : *object) member.value() = AsText(member.value());
    } else if (json::array* const list = value.if_array()) {
      for (json::value& element : *list) element = AsText(element);
    }
    return value;
  }

  absl::StatusOr<json::value> Text(std::string_view rest) {
    std::string text;
    for (size_t open = 0; (open = rest.find(kOpen)) != std::string_view::npos;) {
      text += rest.substr(0, open);
      const bool escaped = open > 0 && rest[open - 1] == '$';
      const size_t close = escaped ? open + kOpen.size() - 1 : rest.find('}', open);
      if (close == std::string_view::npos) {
        return absl::InvalidArgumentError(
            "the template has a ${/ without its }; close it, or write $${/");
      }
      if (escaped) {
        text += kOpen.substr(1);
      } else {
        ASSIGN_OR_RETURN(const JsonView field, Field(rest.substr(open, close + 1 - open)));
        text += AsText(field);
      }
      rest.remove_prefix(close + 1);
    }
    return json::value(json::string(text.append(rest)));
  }

  JsonView item_;
  json::object inputs_;
  size_t bytes_ = 0;
};

absl::Status CheckMetadata(JsonView metadata, std::string_view ns) {
  if (metadata["name"].text().empty()) {
    return absl::InvalidArgumentError(
        "the template needs a metadata.name, such as \"worker-${/id}\"");
  }
  if (metadata["namespace"] && metadata["namespace"].text() != ns) {
    return absl::InvalidArgumentError(
        "children stay in the Mirror's namespace; remove the template's metadata.namespace");
  }
  for (const auto& [key, value] : metadata.object()) {
    if (!IsOneOf(key, {"name", "namespace", "labels", "annotations"})) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "the template cannot set metadata.%s; keep only name, labels and annotations",
          std::string_view(key)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Template> Template::Parse(const json::object& manifest, std::string_view ns) {
  RETURN_IF_ERROR(CheckMetadata(JsonView(manifest)["metadata"], ns));
  Template parsed;
  parsed.manifest_ = manifest;
  parsed.manifest_.erase("status");
  Child(parsed.manifest_, "metadata")["namespace"] = ns;
  return parsed;
}

absl::StatusOr<std::string> Template::NameFor(JsonView item) const {
  json::value name = JsonView(manifest_)["metadata"]["name"].Copy();
  RETURN_IF_ERROR(Renderer(item).Fill(name, Expect::kText));
  const std::string_view text = name.get_string();
  static constexpr LazyRE2 kName = {
      R"([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)"};
  if (text.size() <= 253 && RE2::FullMatch(text, *kName)) return std::string(text);
  return absl::InvalidArgumentError(absl::StrFormat(
      "\"%s\" cannot name a child, which takes up to 253 lower-case letters, digits, - and .",
      absl::CHexEscape(text.substr(0, 80))));
}

absl::StatusOr<Rendered> Template::Render(JsonView item) const {
  Renderer renderer(item);
  json::object manifest = manifest_;
  for (auto& member : manifest) {
    const bool data =
        IsOneOf(member.key(), {"data", "binaryData", "stringData"}) && api_version() == "v1";
    RETURN_IF_ERROR(renderer.Fill(member.value(), data ? Expect::kTexts : Expect::kAnything));
  }
  if (DepthOf(manifest) > kMaxChildDepth) {
    return absl::OutOfRangeError(
        absl::StrFormat("its child would be nested more than %d levels deep", kMaxChildDepth));
  }
  return Rendered{.manifest = std::move(manifest), .inputs = renderer.TakeInputs()};
}

}  // namespace frugal::mirror
