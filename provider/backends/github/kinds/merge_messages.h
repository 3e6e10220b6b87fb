// The titles and messages of merge commits, which GitHub takes only in certain pairs, and only
// while their merge method is on. Pure.
#pragma once

#include <map>
#include <string>

#include "provider/sdk/kind.h"

namespace frugal::github {

// By field: why a declared commit title or message cannot take effect.
std::map<std::string, std::string, std::less<>> IneffectiveMessages(JsonView declared,
                                                                    JsonView observed);

// Gives each changed title or message in `changes` a partner that GitHub accepts beside it.
void PairMessages(JsonView declared, JsonView observed, json::object& changes);

}  // namespace frugal::github
