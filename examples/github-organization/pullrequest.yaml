apiVersion: github.frugal.crossplane.io/v1alpha1
kind: PullRequest
metadata:
  name: payments-update
  namespace: default
spec:
  forProvider:
    baseRepository: payments
    headRef: update
    baseRef: main
    title: Update the dependencies
