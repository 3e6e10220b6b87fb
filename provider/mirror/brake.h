// Holds back a removal of most of a Mirror's children: a broken API also lists little. Pure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "provider/base/json.h"

namespace frugal::mirror {

inline constexpr std::string_view kApproveAnnotation =
    "collection.frugal.crossplane.io/approve-removal";

struct Removal {
  int64_t doomed = 0;
  int64_t children = 0;
  // Names exactly these children, so that an approval left standing approves nothing else.
  std::string token;
  // The list is its owner's own word, so only an empty one, such as a failed template gives, is
  // doubted.
  bool declared = false;
  std::string_view noun = "children";
};

struct Hold {
  std::string message;
  absl::Time until = absl::InfiniteFuture();
};

struct Brake {
  // Empty if the removal may go ahead. The start of a hold is kept in `memo`, so it survives a
  // restart. `mirror` is the Mirror's metadata.
  std::optional<Hold> Check(const Removal& removal, JsonView mirror, json::object& memo,
                            absl::Time now) const;

  absl::Duration hold_for = absl::Minutes(5);
  bool allow_all = false;
};

}  // namespace frugal::mirror
