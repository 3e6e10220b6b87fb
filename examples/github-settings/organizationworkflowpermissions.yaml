apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationWorkflowPermissions
metadata:
  name: token
  namespace: default
spec:
  forProvider:
    defaultWorkflowPermissions: read
    canApprovePullRequestReviews: false
