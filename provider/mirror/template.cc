#include "provider/mirror/template.h"

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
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

// Whether a value is text, or a list or map of text, or a number, or may be anything.
enum class Expect : uint8_t { kAnything, kText, kTexts, kEnv, kNumber, kServiceSpec };

Expect Below(Expect parent, std::string_view key) {
  if (parent == Expect::kTexts || IsOneOf(key, {"name", "image", "host", "secretName"}))
    return Expect::kText;
  if (parent == Expect::kEnv && key == "value") return Expect::kText;
  if (parent == Expect::kServiceSpec && key == "selector") return Expect::kTexts;
  if (key == "env") return Expect::kEnv;
  if (IsOneOf(key, {"replicas", "port", "targetPort", "containerPort", "nodePort", "number",
                    "parallelism", "completions", "backoffLimit", "activeDeadlineSeconds",
                    "ttlSecondsAfterFinished"}))
    return Expect::kNumber;
  const bool texts = IsOneOf(
      key, {"labels", "matchLabels", "annotations", "nodeSelector", "command", "args", "hosts"});
  return texts ? Expect::kTexts : Expect::kAnything;
}

// Calls `literal` and `field` for the parts of `rest`, in order.
absl::Status Scan(std::string_view rest, absl::FunctionRef<void(std::string_view)> literal,
                  absl::FunctionRef<absl::Status(const Placeholder&)> field) {
  for (size_t open = 0; (open = rest.find(kOpen)) != std::string_view::npos;) {
    if (open > 0) literal(rest.substr(0, open));
    if (open > 0 && rest[open - 1] == '$') {
      literal(kOpen.substr(1));
      rest.remove_prefix(open + kOpen.size());
      continue;
    }
    rest.remove_prefix(open);
    ASSIGN_OR_RETURN(const Placeholder placeholder, Placeholder::Consume(rest));
    RETURN_IF_ERROR(field(placeholder));
  }
  if (!rest.empty()) literal(rest);
  return absl::OkStatus();
}

absl::Status CheckPlaceholders(JsonView value) {
  for (const auto& member : value.object()) RETURN_IF_ERROR(CheckPlaceholders(member.value()));
  for (const JsonView element : value.array()) RETURN_IF_ERROR(CheckPlaceholders(element));
  return Scan(
      value.text(), [](std::string_view) {}, [](const Placeholder&) { return absl::OkStatus(); });
}

json::value Fitted(json::value value, Expect expect) {
  if (int64_t number = 0;
      expect == Expect::kNumber && absl::SimpleAtoi(JsonView(value).text(), &number))
    return number;
  if (expect != Expect::kTexts) return value;
  if (json::object* const object = value.if_object()) {
    for (auto& member : *object) member.value() = AsText(member.value());
  } else if (json::array* const list = value.if_array()) {
    for (json::value& element : *list) element = AsText(element);
  }
  return value;
}

int DepthOf(JsonView value) {
  int depth = 0;
  for (const auto& member : value.object()) depth = std::max(depth, 1 + DepthOf(member.value()));
  for (const JsonView element : value.array()) depth = std::max(depth, 1 + DepthOf(element));
  return depth;
}

class Renderer {
 public:
  // Only Kubernetes' own kinds are known to take a number in a field such as `port`.
  Renderer(JsonView item, bool built_in) : item_(item), built_in_(built_in) {}

  absl::Status Fill(json::value& value, Expect expect) {
    if (json::object* const object = value.if_object()) {
      for (auto& member : *object)
        RETURN_IF_ERROR(Fill(member.value(), Below(expect, member.key())));
    } else if (json::array* const list = value.if_array()) {
      const Expect each = expect == Expect::kTexts ? Expect::kText : expect;
      for (json::value& element : *list) RETURN_IF_ERROR(Fill(element, each));
    } else if (const std::string_view text = JsonView(value).text();
               absl::StrContains(text, kOpen)) {
      ASSIGN_OR_RETURN(value, Filled(text, expect));
    }
    return absl::OkStatus();
  }

  json::object TakeInputs() { return std::move(inputs_); }

 private:
  absl::StatusOr<json::value> ValueOf(const Placeholder& placeholder) {
    const json::value field = Select(item_, placeholder.pointer()).value_or(nullptr);
    ASSIGN_OR_RETURN(json::value value, placeholder.Filter(field));
    if (value.is_null()) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "it has no value at %s, which the template uses; if that is optional, give it a default",
          placeholder.pointer()));
    }
    bytes_ += AsText(value).size();
    if (bytes_ > kMaxChildBytes) {
      return absl::OutOfRangeError(
          absl::StrFormat("it puts more than %d MiB into its child", kMaxChildBytes >> 20));
    }
    inputs_[placeholder.pointer()] = field;
    return value;
  }

  absl::StatusOr<json::value> Filled(std::string_view source, Expect expect) {
    std::string text;
    json::value last;
    int parts = 0;
    const auto literal = [&](std::string_view part) {
      text += part;
      ++parts;
    };
    RETURN_IF_ERROR(Scan(source, literal, [&](const Placeholder& placeholder) {
      ASSIGN_OR_RETURN(last, ValueOf(placeholder));
      literal(AsText(last));
      if (placeholder.wants_text()) last = nullptr;
      return absl::OkStatus();
    }));
    if (parts > 1 || last.is_null() || expect == Expect::kText)
      return json::value(json::string(text));
    return Fitted(std::move(last),
                  expect == Expect::kNumber && !built_in_ ? Expect::kAnything : expect);
  }

  JsonView item_;
  bool built_in_;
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
  RETURN_IF_ERROR(CheckPlaceholders(manifest));
  Template parsed;
  parsed.manifest_ = manifest;
  parsed.manifest_.erase("status");
  parsed.manifest_.erase("when");
  Child(parsed.manifest_, "metadata")["namespace"] = ns;
  return parsed;
}

absl::StatusOr<std::string> Template::NameFor(JsonView item) const {
  json::value name = JsonView(manifest_)["metadata"]["name"].Copy();
  RETURN_IF_ERROR(Renderer(item, /*built_in=*/true).Fill(name, Expect::kText));
  const std::string_view text = name.get_string();
  static constexpr LazyRE2 kName = {
      R"([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)"};
  if (text.size() <= 253 && RE2::FullMatch(text, *kName)) return std::string(text);
  return absl::InvalidArgumentError(
      absl::StrFormat("\"%s\" cannot name a child, which takes up to 253 lower-case letters, "
                      "digits, - and .; put the field through the filter slug",
                      absl::CHexEscape(text.substr(0, 80))));
}

absl::StatusOr<Rendered> Template::Render(JsonView item) const {
  Renderer renderer(
      item, !absl::StrContains(api_version(), '.') || absl::StrContains(api_version(), ".k8s.io/"));
  json::object manifest = manifest_;
  for (auto& member : manifest) {
    const bool data =
        IsOneOf(member.key(), {"data", "binaryData", "stringData"}) && api_version() == "v1";
    RETURN_IF_ERROR(renderer.Fill(member.value(), data                  ? Expect::kTexts
                                                  : kind() == "Service" ? Expect::kServiceSpec
                                                                        : Expect::kAnything));
  }
  if (DepthOf(manifest) > kMaxChildDepth) {
    return absl::OutOfRangeError(
        absl::StrFormat("its child would be nested more than %d levels deep", kMaxChildDepth));
  }
  return Rendered{.manifest = std::move(manifest), .inputs = renderer.TakeInputs()};
}

}  // namespace frugal::mirror
