# The config that a resource uses when it names none. It has no guardrails and can make an
# administrator, so only the namespace "platform" may use it. Create that and the Secret first:
#
#   kubectl create namespace platform
#   kubectl create secret generic aws-credentials --namespace crossplane-system \
#     --from-file=credentials=$HOME/.aws/credentials
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  clusterName: production
  access:
    - namespaces: [platform]
      adopt: true
  credentials:
    source: Secret
    secretRef:
      namespace: crossplane-system
      name: aws-credentials
      key: credentials
