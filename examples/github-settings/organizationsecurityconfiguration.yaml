apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationSecurityConfiguration
metadata:
  name: baseline
  namespace: default
spec:
  forProvider:
    name: Baseline
    description: For every new repository
    dependencyGraph: enabled
    dependabotAlerts: enabled
    defaultForNewRepos: all
