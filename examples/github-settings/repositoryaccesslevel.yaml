apiVersion: github.frugal.crossplane.io/v1alpha1
kind: RepositoryAccessLevel
metadata:
  name: workflows
  namespace: default
spec:
  forProvider:
    repository: workflows
    accessLevel: organization
