apiVersion: github.frugal.crossplane.io/v1alpha1
kind: RunnerGroup
metadata:
  name: large
  namespace: default
spec:
  forProvider:
    name: large
    visibility: private
