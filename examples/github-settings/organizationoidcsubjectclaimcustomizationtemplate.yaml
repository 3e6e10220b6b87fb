apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationOidcSubjectClaimCustomizationTemplate
metadata:
  name: subject
  namespace: default
spec:
  forProvider:
    includeClaimKeys: [repository_owner_id, repository_id, context]
