// Rulesets. A listing only says which there are, so each one's content is a collection of its own:
// one nameless item with `target`, `enforcement`, `conditions`, `rules` and `bypass_actors` as
// REST spells them. What the token may not read is left out.
#pragma once

#include <string>
#include <string_view>

#include "provider/backends/github/client/api.h"
#include "provider/observe/source.h"

namespace frugal::github {

// Scope: a repository. Items have their numeric ID, are named, and have `node_id` and `created_at`.
// Those that the organisation imposes are left out.
const observe::Source& RepositoryRulesets();
// Likewise. One collection, whose scope is empty.
const observe::Source& OrganizationRulesets();

// Scope: a repository's ruleset, by numeric ID. Many are read at once, but a bypass actor may not
// be identified, and the item then has `hidden_actors`.
const observe::Source& RulesetContents();
// Scope: any ruleset, by numeric ID, with its path as the hint. Each costs a conditional request.
const observe::Source& RulesetByPath();

// The organisation's if `repository_id` is empty.
std::string RulesetsPath(const Api& api, std::string_view repository_id);

}  // namespace frugal::github
