apiVersion: github.frugal.crossplane.io/v1alpha1
kind: Environment
metadata:
  name: payments-staging
  namespace: default
spec:
  forProvider:
    repository: payments
    environment: staging
    deploymentBranchPolicy:
      - protectedBranches: false
        customBranchPolicies: true
---
apiVersion: github.frugal.crossplane.io/v1alpha1
kind: EnvironmentDeploymentPolicy
metadata:
  name: payments-staging-tags
  namespace: default
spec:
  forProvider:
    repository: payments
    environmentRef: {name: payments-staging}
    tagPattern: v*
