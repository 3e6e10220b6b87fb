apiVersion: github.frugal.crossplane.io/v1alpha1
kind: RepositoryAutolinkReference
metadata:
  name: payments-tickets
  namespace: default
spec:
  forProvider:
    repository: payments
    keyPrefix: PAY-
    targetUrlTemplate: https://tracker.example.com/PAY-<num>
