// The GitHub kinds. One that needs code has a file of its own, or shares one with those that work
// alike.
#pragma once

#include <vector>

#include "provider/backends/github/kinds/declaration.h"

namespace frugal::github {

// By name.
const std::vector<Declaration>& Declarations();
std::vector<sdk::Kind> AllKinds();

Declaration BranchKind();
Declaration BranchProtectionKind();
Declaration CollaboratorSetKind();
Declaration DefaultBranchKind();
Declaration DeployKeyKind();
Declaration DeploymentPolicyKind();
Declaration EmuGroupMappingKind();
Declaration EnvironmentKind();
Declaration IssueLabelsKind();
Declaration MembersKind();
Declaration MembershipKind();
Declaration OrganizationKind();
Declaration OrganizationPermissionsKind();
Declaration OrganizationRulesetKind();
Declaration OrganizationWebhookKind();
Declaration PropertyDefinitionKind();
Declaration PropertyValueKind();
// One collection. Items are repositories, with a `propertyValue` under each folded property name.
const observe::Source& PropertyValues();
Declaration PullRequestKind();
Declaration RepositoryAccessLevelKind();
Declaration RepositoryCollaboratorKind();
Declaration RepositoryFileKind();
Declaration RepositoryKind();
Declaration RepositoryPermissionsKind();
Declaration RepositoryRulesetKind();
Declaration RepositorySubjectClaimsKind();
Declaration RepositoryWebhookKind();
Declaration RoleTeamKind();
Declaration RoleUserKind();
Declaration RunnerGroupKind();
Declaration SecurityConfigurationKind();
Declaration TeamKind();
Declaration TeamMembershipKind();
Declaration TeamRepositoryKind();
Declaration TeamSettingsKind();
std::vector<Declaration> SecretAndVariableKinds();

}  // namespace frugal::github
