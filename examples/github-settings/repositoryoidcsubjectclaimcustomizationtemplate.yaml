apiVersion: github.frugal.crossplane.io/v1alpha1
kind: RepositoryOidcSubjectClaimCustomizationTemplate
metadata:
  name: payments
  namespace: default
spec:
  forProvider:
    repository: payments
    useDefault: false # The organisation's template applies.
