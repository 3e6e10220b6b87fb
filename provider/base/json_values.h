// Operations on free-form JSON that Items and Mirrors share. Pure.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "provider/base/json.h"

namespace frugal {

// The same text for the same value, whatever the order of its keys. 3.0 is written as 3.
std::string CanonicalText(JsonView value);
// A string as it is, and anything else as JSON.
std::string AsText(JsonView value);
// The first `length` (at most 43) letters of a SHA-256 in URL-safe base64. It is the same in every
// process, so it can be stored.
std::string Digest(std::string_view text, size_t length);
// Null, false, zero, or an empty string, list or object: what many APIs leave out.
bool IsEmpty(JsonView value);
std::vector<std::string> Strings(JsonView list);

// The pointer to a member of what `parent` points at.
std::string PointerTo(std::string_view parent, std::string_view key);
// Removes the field if it is there. `*` stands for every element of a list. An element itself
// becomes null, so that the others keep their places.
void Erase(json::value& root, std::string_view pointer);
// Sets the field, and makes the objects on the way to it.
absl::Status Put(json::value& root, std::string_view pointer, json::value value);

}  // namespace frugal
