# For IRSA or EKS Pod Identity. Both trust a service account by its name, which Crossplane would
# otherwise change with each revision. Pod Identity needs no annotation.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: frugal-aws
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-frugal
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/provider-frugal
