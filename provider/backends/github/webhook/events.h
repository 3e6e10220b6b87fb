// What each of GitHub's webhook events may have changed. Pure.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/backends/github/kinds/event.h"
#include "provider/base/json.h"
#include "provider/observe/source.h"

namespace frugal::github::webhook {

// Empty for an event that no kind cares about.
std::vector<Touch> TouchesOf(std::string_view name, JsonView payload);

// Whether the event is about the account `owner`, or about a repository that has changed hands.
bool Concerns(JsonView payload, std::string_view owner);

}  // namespace frugal::github::webhook
