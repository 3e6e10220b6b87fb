#include "provider/controller/testing/oracle.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace frugal::controller {
namespace {

bool CreatedBy(char family, const ToyApi& api, const std::string& box) {
  return std::ranges::any_of(api.requests, [&](const ToyApi::Request& request) {
    return request.landed && request.verb == "create" && request.box == box &&
           request.writer.starts_with(family) && !request.writer.ends_with("sticker");
  });
}

}  // namespace

bool Oracle::HasAnyIn(char family, const ToyApi& api) const {
  return std::ranges::any_of(api.at(""), [&](const auto& box) {
    return given_.contains({family, api.name, box.first}) || CreatedBy(family, api, box.first);
  });
}

bool Oracle::HasStrays(const ToyApi& api) {
  return std::ranges::any_of(api.state(), [](const auto& box) {
    return std::ranges::any_of(
        box.second, [](const auto& sticker) { return sticker.first.starts_with(kStray); });
  });
}

std::vector<std::string> Oracle::WrongWrites(const ToyApi& api) const {
  std::vector<std::string> wrong;
  for (const ToyApi::Request& request : api.requests) {
    if (!request.landed) continue;
    if (request.writer == kInventory) {
      if (request.verb != "delete" || !request.key.starts_with(kStray))
        wrong.push_back(absl::StrCat("the Inventory's ", request.verb, " landed on ", request.key));
      continue;
    }
    const char family = request.writer.front();
    if (!given_.contains({family, api.name, request.box}) && !CreatedBy(family, api, request.box)) {
      wrong.push_back(absl::StrCat(request.writer, "'s ", request.verb, " landed on ", api.name,
                                   "/", request.box));
    }
  }
  return wrong;
}

std::vector<std::string> Oracle::Duplicates(const ToyApi& api, bool excused) {
  std::vector<std::string> wrong;
  std::set<std::string> names;
  std::set<char> makers;
  for (const auto& [id, box] : api.at("")) {
    const std::string name = JsonView(box.fields)["name"].id();
    if (!names.insert(name).second) wrong.push_back(absl::StrCat("two boxes are named ", name));
    if (!box.creator.empty() && !makers.insert(box.creator.front()).second && !excused) {
      wrong.push_back(absl::StrCat(box.creator, "'s family has made two boxes"));
    }
  }
  return wrong;
}

}  // namespace frugal::controller
