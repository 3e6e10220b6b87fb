apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationSettings
metadata:
  name: settings
  namespace: default
spec:
  forProvider:
    defaultRepositoryPermission: none
    membersCanCreatePublicRepositories: false
