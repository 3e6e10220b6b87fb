apiVersion: github.frugal.crossplane.io/v1alpha1
kind: TeamSettings
metadata:
  name: billing
  namespace: default
spec:
  forProvider:
    teamId: billing
    reviewRequestDelegation:
      - {algorithm: LOAD_BALANCE, memberCount: 2, notify: false}
