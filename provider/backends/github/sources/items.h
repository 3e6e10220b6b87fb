// Small helpers for making items and their fields. Pure.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "provider/base/json.h"
#include "provider/observe/source.h"

namespace frugal::github {

// An Item whose name GitHub matches letter for letter.
inline observe::Item MakeExactItem(std::string id, std::string_view name,
                                   const json::object& fields) {
  return {std::move(id), std::string(name), json::serialize(fields)};
}

// A list of one message, which is how manifests spell a nested object.
inline json::array Block(json::object message) {
  json::array list;
  list.emplace_back(std::move(message));
  return list;
}

}  // namespace frugal::github
