apiVersion: github.frugal.crossplane.io/v1alpha1
kind: Branch
metadata:
  name: payments-release
  namespace: default
spec:
  forProvider:
    repository: payments
    branch: release
