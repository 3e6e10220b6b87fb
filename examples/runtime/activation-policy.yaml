# Gives the cluster CRDs for these kinds alone. Crossplane's Helm chart installs a policy that
# activates everything, so this one matters only where that is turned off.
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: github-teams-and-repositories
spec:
  activate:
    - repositories.github.frugal.crossplane.io
    - teammemberships.github.frugal.crossplane.io
    - teamrepositories.github.frugal.crossplane.io
    - teams.github.frugal.crossplane.io
    - inventories.github.frugal.crossplane.io
    - repositorypolicies.github.frugal.crossplane.io
