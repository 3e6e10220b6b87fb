// GitHub Actions secrets and variables.
#pragma once

#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/observe/source.h"

namespace frugal::github {

// The scope of the organisation's own secrets and variables. A repository's is its ID, and an
// environment's is EnvironmentScope.
inline constexpr std::string_view kOrganizationScope = "organization";

// Items are named, and have `name`, `createdAt`, `updatedAt` and, in the organisation,
// `visibility`.
const observe::Source& ActionsSecrets();
// Likewise, with `value`.
const observe::Source& ActionsVariables();
// Scope: SelectionScope. Items: the repositories that can use one of the organisation's values.
const observe::Source& SelectedRepositories();

// `collection` is "secrets" or "variables".
std::string ActionsPath(const Api& api, const observe::Scope& scope, std::string_view collection);
observe::Scope SelectionScope(std::string_view collection, std::string_view name);

}  // namespace frugal::github
