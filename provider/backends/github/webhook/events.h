// What each of GitHub's webhook events may have changed. Pure.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/base/json.h"
#include "provider/observe/source.h"

namespace frugal::github::webhook {

// The arguments of Observer::Prompt or PromptUnder.
struct Touch {
  const observe::Source* source = nullptr;
  std::string scope;                // Empty for every collection of the source.
  std::optional<observe::Key> key;  // Empty for every item.
  bool prefix = false;              // Every collection whose scope starts with `scope`.
};

// Empty for an event that no kind cares about.
std::vector<Touch> TouchesOf(std::string_view event, JsonView payload);

// Whether the event is about the account `owner`, or about a repository that has changed hands.
bool Concerns(JsonView payload, std::string_view owner);

}  // namespace frugal::github::webhook
