// Which resource an object stands for, small enough to keep for every object. Pure.
#pragma once

#include <string_view>

#include "provider/lifecycle/binding.h"

namespace frugal::lifecycle {

struct Footprint {
  static Footprint Of(JsonView object, const Binding& binding);
  // What `id` and `name` are for a resource. Never zero.
  static size_t OfId(const sdk::Account& account, std::string_view id);
  static size_t OfName(const sdk::Account& account, std::string_view external_name);

  bool operator==(const Footprint&) const = default;

  size_t id = 0;
  size_t name = 0;
  bool vouched = false;  // The status bears the binding out.
  bool settled = false;  // Its spec means the resource that it is bound to, and no other.
};

}  // namespace frugal::lifecycle
