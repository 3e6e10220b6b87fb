apiVersion: github.frugal.crossplane.io/v1alpha1
kind: RepositoryPermissions
metadata:
  name: payments
  namespace: default
spec:
  forProvider:
    repository: payments
    enabled: true
    allowedActions: local_only
