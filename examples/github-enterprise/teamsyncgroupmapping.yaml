apiVersion: github.frugal.crossplane.io/v1alpha1
kind: TeamSyncGroupMapping
metadata:
  name: billing
  namespace: default
spec:
  forProvider:
    teamSlug: billing
    group:
      - {groupId: "4711", groupName: Billing, groupDescription: Everyone in billing}
