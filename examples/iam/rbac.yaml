# Optional: lets the provider put a role's ARN on the service accounts that the Role names. The
# binding expects the service account that ../runtime/aws.yaml names.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-frugal-irsa
rules:
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-frugal-irsa
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-frugal-irsa
subjects:
  - kind: ServiceAccount
    namespace: crossplane-system
    name: provider-frugal
