# The RBAC that `generate` prints names this service account. Crossplane would otherwise change its
# name with each revision. Name this config in the Provider's runtimeConfigRef.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: frugal-typed-kinds
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-frugal
