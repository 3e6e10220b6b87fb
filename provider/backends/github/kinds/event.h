// One of GitHub's webhook events, and what the kinds say that it may have changed. Pure.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "provider/base/json.h"
#include "provider/observe/source.h"

namespace frugal::github {

// The arguments of Observer::Prompt or PromptUnder.
struct Touch {
  const observe::Source* source = nullptr;
  std::string scope;                // Empty for every collection of the source.
  std::optional<observe::Key> key;  // Empty for every item.
  bool prefix = false;              // Every collection whose scope starts with `scope`.
};

struct Event {
  JsonView operator[](std::string_view member) const { return payload[member]; }
  // The key of the thing at `member`, which has its name at `name`.
  observe::Key KeyOf(std::string_view member, std::string_view name) const {
    return KeyOf(payload[member], name);
  }
  static observe::Key KeyOf(JsonView thing, std::string_view name) {
    return {thing["id"].id(), absl::AsciiStrToLower(thing[name].text())};
  }

  void Anywhere(const observe::Source& source, std::optional<observe::Key> key = std::nullopt) {
    touches.push_back({.source = &source, .key = std::move(key)});
  }
  // In the collection of the thing at `member`.
  void Within(std::string_view member, const observe::Source& source,
              std::optional<observe::Key> key = std::nullopt) {
    // With no ID, it would stand for every parent.
    if (std::string id = payload[member]["id"].id(); !id.empty())
      touches.push_back({&source, std::move(id), std::move(key)});
  }

  std::string_view name;
  JsonView payload;
  std::vector<Touch> touches;
};

}  // namespace frugal::github
