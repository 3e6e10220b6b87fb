#include "provider/backends/github/kinds/kinds.h"

#include <map>
#include <string_view>

#include "apis/github/v1alpha1/organization_oidc_subject_claim_customization_template.pb.h"
#include "apis/github/v1alpha1/organization_repository_role.pb.h"
#include "apis/github/v1alpha1/organization_settings.pb.h"
#include "apis/github/v1alpha1/organization_workflow_permissions.pb.h"
#include "apis/github/v1alpha1/repository_autolink_reference.pb.h"
#include "apis/github/v1alpha1/team_sync_group_mapping.pb.h"
#include "apis/github/v1alpha1/workflow_repository_permissions.pb.h"
#include "provider/backends/github/kinds/plain.h"

namespace frugal::github {

const std::vector<Declaration>& Declarations() {
  static const auto& all = *[] {
    std::vector<Declaration> unsorted = SecretAndVariableKinds();
    for (const Declaration& each : {
             BranchKind(),
             BranchProtectionKind(),
             CollaboratorSetKind(),
             DefaultBranchKind(),
             DeployKeyKind(),
             DeploymentPolicyKind(),
             EmuGroupMappingKind(),
             EnvironmentKind(),
             IssueLabelsKind(),
             MembersKind(),
             MembershipKind(),
             OrganizationKind(),
             OrganizationPermissionsKind(),
             OrganizationRulesetKind(),
             OrganizationWebhookKind(),
             PropertyDefinitionKind(),
             PropertyValueKind(),
             PullRequestKind(),
             RepositoryAccessLevelKind(),
             RepositoryCollaboratorKind(),
             RepositoryFileKind(),
             RepositoryKind(),
             RepositoryPermissionsKind(),
             RepositoryRulesetKind(),
             RepositorySubjectClaimsKind(),
             RepositoryWebhookKind(),
             RoleTeamKind(),
             RoleUserKind(),
             RunnerGroupKind(),
             SecurityConfigurationKind(),
             TeamKind(),
             TeamMembershipKind(),
             TeamRepositoryKind(),
             TeamSettingsKind(),
             Plain<v1alpha1::OrganizationOidcSubjectClaimCustomizationTemplate>(),
             Plain<v1alpha1::OrganizationRepositoryRole>(),
             Plain<v1alpha1::OrganizationSettings>(),
             Plain<v1alpha1::OrganizationWorkflowPermissions>(),

             Plain<v1alpha1::RepositoryAutolinkReference>(),
             Plain<v1alpha1::TeamSyncGroupMapping>(),
             Plain<v1alpha1::WorkflowRepositoryPermissions>(),
         }) {
      unsorted.push_back(each);
    }
    std::map<std::string_view, const Declaration*> by_name;
    for (const Declaration& each : unsorted) by_name[each.kind.schema.resource.kind] = &each;
    auto* const sorted = new std::vector<Declaration>();
    for (const auto& [name, each] : by_name) sorted->push_back(*each);
    return sorted;
  }();
  return all;
}

std::vector<sdk::Kind> AllKinds() {
  std::vector<sdk::Kind> kinds;
  for (const Declaration& each : Declarations()) kinds.push_back(each.kind);
  return kinds;
}

}  // namespace frugal::github
