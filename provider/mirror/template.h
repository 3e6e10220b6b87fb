// Makes a child's manifest from an item. Pure.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "provider/base/json.h"
#include "provider/mirror/filters.h"

namespace frugal::mirror {

inline constexpr int kMaxChildDepth = 64;

struct Rendered {
  json::object manifest;
  // The item's fields that went into it, by pointer.
  json::object inputs;
};

// `${/pointer}` is replaced in the parsed manifest's values, once, so an item's text stays text.
// `$${/` gives a literal `${/`. A value that is only a placeholder keeps the field's JSON type,
// except where Kubernetes takes only text, or only a number.
class Template {
 public:
  // `ns` is the Mirror's namespace.
  static absl::StatusOr<Template> Parse(const json::object& manifest, std::string_view ns);

  std::string_view api_version() const { return JsonView(manifest_)["apiVersion"].text(); }
  std::string_view kind() const { return JsonView(manifest_)["kind"].text(); }

  // Both fail if the item lacks a field that is used.
  absl::StatusOr<std::string> NameFor(JsonView item) const;
  absl::StatusOr<Rendered> Render(JsonView item) const;

 private:
  json::object manifest_;
};

}  // namespace frugal::mirror
