# A config that every namespace may use to make its own roles, with the pod's own AWS identity.
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: tenants
  annotations:
    # Flux would otherwise empty the placeholders below.
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  clusterName: production
  credentials:
    source: InjectedIdentity
  oidcIssuer: https://oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE
  guardrails:
    allowedActions:
      - s3:Get*
      - s3:List*
      - regex:sqs:(Send|Receive|Delete)Message
    forbiddenResources:
      - arn:aws:s3:::audit-*
    allowedManagedPolicies:
      - arn:aws:iam::aws:policy/AWSXRayDaemonWriteAccess
    allowedTrustPrincipals:
      - lambda.amazonaws.com
    permissionsBoundary: arn:aws:iam::${account}:policy/tenant-boundary
    roleNameTemplate: k8s-${namespace}.${name}
    policyNameTemplate: k8s-${namespace}.${name}
    defaultTags:
      team: ${namespace}
    maxRolesPerNamespace: 5
