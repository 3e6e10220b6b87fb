# Lets Mirrors make the three kinds of baseline.yaml. Whoever may create a Mirror can then make
# those in its namespace, within the config's spec.access.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: frugal-baseline
spec:
  serviceAccountTemplate:
    metadata: {name: provider-frugal}
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
            - name: package-runtime
              args:
                - >-
                  --mirror-kinds=ReplicaSet, Deployment, Job, ConfigMap, Service, Ingress,
                  github.frugal.crossplane.io/v1alpha1/RepositoryFile=repositoryfiles,
                  github.frugal.crossplane.io/v1alpha1/TeamRepository=teamrepositories,
                  github.frugal.crossplane.io/v1alpha1/BranchProtection=branchprotections
---
# Crossplane grants the provider all else that it needs of its own kinds.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-frugal-baseline
rules:
  - apiGroups: [github.frugal.crossplane.io]
    resources: [repositoryfiles, teamrepositories, branchprotections]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-frugal-baseline
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-frugal-baseline}
subjects:
  - {kind: ServiceAccount, namespace: crossplane-system, name: provider-frugal}
