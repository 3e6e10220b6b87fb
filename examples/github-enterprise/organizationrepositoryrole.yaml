apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationRepositoryRole
metadata:
  name: releaser
  namespace: default
spec:
  forProvider:
    name: Releaser
    baseRole: write
    permissions: [create_tag, delete_tag]
