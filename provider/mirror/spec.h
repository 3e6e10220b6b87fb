// A Mirror's parameters, checked and compiled. Pure.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "provider/base/json.h"
#include "provider/mirror/brake.h"
#include "provider/mirror/template.h"
#include "re2/re2.h"

namespace frugal::mirror {

struct MirrorSpec {
  struct Match {
    std::string field;
    std::unique_ptr<RE2> regex;
  };

  // `metadata` must outlive the result.
  static absl::StatusOr<MirrorSpec> Parse(JsonView parameters, JsonView metadata);

  // An item that lacks a tested field is an error, unless another test rules it out.
  absl::StatusOr<bool> Matches(JsonView item) const;

  JsonView metadata;
  json::object owner;  // The children's owner reference.
  bool inline_items = false;
  std::vector<Match> matches;
  Template child;
  bool replace = false;
  bool may_delete = true;  // By the management policies.
  Brake brake;
  int64_t max_children = 0;
};

}  // namespace frugal::mirror
