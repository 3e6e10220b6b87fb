// What a kind keeps about one resource from one look to the next. Pure.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "provider/base/json.h"

namespace frugal::sdk {

// What a name first led to, so that whoever takes the name later gains nothing by it.
class Pins {
 public:
  Pins() = default;
  explicit Pins(json::object ids) : ids_(std::move(ids)) {}

  // `what` is a kind, or another word for a set of names such as "User". Names ignore case.
  // Empty if the name has led nowhere yet.
  std::string Find(std::string_view what, std::string_view name) const;
  void Set(std::string_view what, std::string_view name, std::string_view id);

  // True if a name that both have leads elsewhere in `other`.
  bool Contradicts(const Pins& other) const;
  void Overlay(const Pins& other);
  // Drops the names that `parameters` no longer hold.
  void KeepNamedIn(const json::object& parameters);

  const json::object& ids() const { return ids_; }

 private:
  json::object ids_;  // By "what/name".
};

struct Notes {
  // These two are stored with the binding, so they must hold no secret.
  json::object memo;  // The kind's own.
  Pins pins;
  // Connection details that only a create's reply held. They stay in memory.
  std::map<std::string, std::string> shown_once;
};

}  // namespace frugal::sdk
