// Kinds' names from the words of paths. Pure.
#pragma once

#include <string>
#include <string_view>

namespace frugal::collection::openapi {

// "BranchProtection" for "branch_protections". Each is for English, as most APIs are.
std::string SingularInCamelCase(std::string_view segment);
std::string LowerPlural(std::string_view kind);
// Lower-case letters and digits alone, so that "user_id" and "userId" are one name.
std::string Folded(std::string_view name);

}  // namespace frugal::collection::openapi
