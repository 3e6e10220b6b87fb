apiVersion: github.frugal.crossplane.io/v1alpha1
kind: RepositoryCustomProperty
metadata:
  name: payments-tier
  namespace: default
spec:
  forProvider:
    repository: payments
    propertyName: tier
    propertyValue: [gold]
