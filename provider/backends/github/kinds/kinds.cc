#include "provider/backends/github/kinds/kinds.h"

namespace frugal::github {

std::vector<sdk::Kind> AllKinds() {
  return {
      ActionsSecretKind(),
      ActionsVariableKind(),
      BranchProtectionKind(),
      DefaultBranchKind(),
      DeployKeyKind(),
      EnvironmentKind(),
      EnvironmentSecretKind(),
      EnvironmentVariableKind(),
      IssueLabelsKind(),
      MembershipKind(),
      OrganizationActionsSecretKind(),
      OrganizationActionsVariableKind(),
      OrganizationRulesetKind(),
      RepositoryKind(),
      RepositoryCollaboratorKind(),
      RepositoryFileKind(),
      RepositoryRulesetKind(),
      RepositoryWebhookKind(),
      TeamKind(),
      TeamMembershipKind(),
      TeamRepositoryKind(),
  };
}

}  // namespace frugal::github
