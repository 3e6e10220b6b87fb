apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationRoleTeam
metadata:
  name: security
  namespace: default
spec:
  forProvider:
    roleId: 138 # security_manager
    teamSlug: billing
