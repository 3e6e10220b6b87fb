// A repository's deployment environments.
#pragma once

#include <string>
#include <string_view>

#include "provider/base/json.h"
#include "provider/observe/source.h"

namespace frugal::github {

// Scope: a repository. Items are named, and have EnvironmentFields.
const observe::Source& Environments();
// The same items with no fields, which one query reads for many repositories.
const observe::Source& EnvironmentNames();
// Scope: EnvironmentScope. One nameless item with `canAdminsBypass`, which a listing may lack.
const observe::Source& EnvironmentBypass();

observe::Scope EnvironmentScope(std::string_view repository_id, std::string_view name);
std::string EnvironmentPath(const observe::Scope& scope);

// Environment's fields, and `createdAt`.
json::object EnvironmentFields(JsonView environment);

}  // namespace frugal::github
