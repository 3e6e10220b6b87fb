apiVersion: github.frugal.crossplane.io/v1alpha1
kind: EmuGroupMapping
metadata:
  name: billing
  namespace: default
spec:
  forProvider:
    teamSlug: billing
    groupId: 28836
