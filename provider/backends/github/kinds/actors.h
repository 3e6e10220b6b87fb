// The users, teams and apps that a branch protection names: "/login", "org/slug" or a node ID.
#pragma once

#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/sdk/notes.h"

namespace frugal::github {

inline constexpr std::string_view kActorPins = "Actor";

// Asks GitHub for the actor's present node ID.
absl::StatusOr<std::string> NodeIdOfActor(Api& api, std::string_view actor);

// The names of `observed`, a list of {id, name}, with the spelling of `declared` where that has the
// actor's node ID. `node_ids` maps IDs in an older format to present ones. Pure.
// A name that has a pin stands for that actor alone, and one that has none is pinned.
json::array SpellActors(JsonView observed, JsonView declared, JsonView node_ids, sdk::Pins& pins);

bool IsNodeId(std::string_view actor);

}  // namespace frugal::github
