// Names for imported objects. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace frugal::cli {

// Lower-case letters and digits, with one hyphen for each run of anything else. May be empty.
std::string Slug(std::string_view text);

struct Naming {
  std::string wanted;
  std::string identity;  // Unique, and the same from one run to the next.
};

// Valid, distinct names of at most 63 characters, whatever the order. Where several have one slug,
// only one that wanted exactly that has it; the others end in a hash of their identity, as does
// one whose name is `taken`.
std::vector<std::string> ObjectNames(const std::vector<Naming>& namings,
                                     const std::vector<std::string>& taken = {});

}  // namespace frugal::cli
