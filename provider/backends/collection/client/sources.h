// How the engine observes collections. A scope's ID starts with the collection's name.
#pragma once

#include <string_view>

#include "provider/backends/collection/client/definition.h"
#include "provider/observe/observer.h"
#include "provider/observe/source.h"

namespace frugal::collection {

// The snapshot that a collection's Items and Mirrors share.
const observe::Source& Items();
// Answers from point reads alone, for an item whose listing is only a summary.
const observe::Source& Details();
observe::Scope ScopeOf(const Place& place);
observe::Scope DetailScope(const Place& place, std::string_view id);

// The name of the only item in the listing of a parent that is missing. It has no ID.
inline constexpr std::string_view kNoParent = "\n\nno parent";

// The item that a `get` answered with. Empty if it counts as gone.
absl::StatusOr<std::optional<json::value>> ItemIn(json::value answered,
                                                  const Definition& collection,
                                                  std::string_view id);

// An event says that `collection` may have changed, or any if that is empty.
void Prompt(observe::Observer& observer, std::string_view collection);

}  // namespace frugal::collection
