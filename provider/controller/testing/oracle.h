// Judges what the provider did to an API, from that API's own log and contents. It uses nothing of
// the lifecycle, and reads no annotation or status.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "provider/controller/testing/toy_api.h"

namespace frugal::controller {

// A family is one manifest through all of its renames, moves and restores. Its objects' names, and
// those of its stickers, start with its letter.
class Oracle {
 public:
  static constexpr std::string_view kInventory = "inventory";
  static constexpr std::string_view kStray = "stray";  // What hand-made stickers' names start with.

  // A user has named this box in an external name, and in the spec too.
  void Give(char family, const ToyApi& api, const std::string& box) {
    given_.emplace(family, api.name, box);
  }
  bool HasAnyIn(char family, const ToyApi& api) const;

  static bool HasStrays(const ToyApi& api);

  // Each returns what is wrong, in sentences.
  // No write has landed on a box that its writer's family neither created nor was given.
  // The Inventory has only deleted strays.
  std::vector<std::string> WrongWrites(const ToyApi& api) const;
  // No two boxes share a name. No family has made two either, unless it is `excused`: a restore has
  // made it forget one, or one is still to be deleted.
  static std::vector<std::string> Duplicates(const ToyApi& api, bool excused);

 private:
  std::set<std::tuple<char, std::string, std::string>> given_;
};

}  // namespace frugal::controller
