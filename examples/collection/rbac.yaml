# Crossplane gives a provider no rights to workloads, so Mirrors need these. Leave out the kinds
# that you do not use. docs/mirror.md shows how to give the service account this fixed name.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-frugal-mirror
rules:
  - apiGroups: [apps]
    resources: [replicasets, deployments]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-frugal-mirror
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-frugal-mirror
subjects:
  - kind: ServiceAccount
    namespace: crossplane-system
    name: provider-frugal
