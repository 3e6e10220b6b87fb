// The GitHub kinds. Each has a file of its own, or shares one with those that work alike.
#pragma once

#include <vector>

#include "provider/sdk/kind.h"

namespace frugal::github {

std::vector<sdk::Kind> AllKinds();

sdk::Kind ActionsSecretKind();
sdk::Kind ActionsVariableKind();
sdk::Kind BranchProtectionKind();
sdk::Kind DefaultBranchKind();
sdk::Kind DeployKeyKind();
sdk::Kind EnvironmentKind();
sdk::Kind EnvironmentSecretKind();
sdk::Kind EnvironmentVariableKind();
sdk::Kind IssueLabelsKind();
sdk::Kind MembershipKind();
sdk::Kind OrganizationActionsSecretKind();
sdk::Kind OrganizationActionsVariableKind();
sdk::Kind OrganizationRulesetKind();
sdk::Kind RepositoryKind();
sdk::Kind RepositoryCollaboratorKind();
sdk::Kind RepositoryFileKind();
sdk::Kind RepositoryRulesetKind();
sdk::Kind RepositoryWebhookKind();
sdk::Kind TeamKind();
sdk::Kind TeamMembershipKind();
sdk::Kind TeamRepositoryKind();

}  // namespace frugal::github
