// A Mirror's parameters, checked and compiled. Pure.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/base/json.h"
#include "provider/mirror/brake.h"
#include "provider/mirror/match.h"
#include "provider/mirror/template.h"

namespace frugal::mirror {

struct MirrorSpec {
  struct Part {
    Template child;
    Tests when;
  };

  // `metadata` must outlive the result.
  static absl::StatusOr<MirrorSpec> Parse(JsonView parameters, JsonView metadata);

  JsonView metadata;
  json::object owner;  // The children's owner reference.
  bool inline_items = false;
  Tests match;
  std::vector<Part> parts;  // One for each template.
  bool replace = false;
  bool may_delete = true;  // By the management policies.
  Brake brake;
  int64_t max_children = 0;
};

}  // namespace frugal::mirror
