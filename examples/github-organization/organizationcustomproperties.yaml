apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationCustomProperties
metadata:
  name: tier
  namespace: default
spec:
  forProvider:
    propertyName: tier
    valueType: single_select
    allowedValues: [gold, silver]
