apiVersion: github.frugal.crossplane.io/v1alpha1
kind: WorkflowRepositoryPermissions
metadata:
  name: payments
  namespace: default
spec:
  forProvider:
    repository: payments
    defaultWorkflowPermissions: read
