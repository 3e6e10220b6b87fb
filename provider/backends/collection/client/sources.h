// How the engine observes collections. The scope's ID is the collection's name.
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
observe::Scope DetailScope(const Definition& collection, std::string_view id);

// An event says that `collection` may have changed, or any if that is empty.
void Prompt(observe::Observer& observer, std::string_view collection);

}  // namespace frugal::collection
