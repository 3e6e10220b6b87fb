# A Project is four generated kinds. Each finds the repository of the same Project by a selector.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: projects.platform.example.org
spec:
  scope: Namespaced
  group: platform.example.org
  names: {kind: Project, plural: projects}
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema: {type: object}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: project-on-gitea
spec:
  compositeTypeRef: {apiVersion: platform.example.org/v1alpha1, kind: Project}
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef: {name: function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: repository
            base:
              apiVersion: gitea.example.org/v1alpha1
              kind: Repository
              spec:
                forProvider:
                  owner: acme
                  private: true
            patches:
              - {type: FromCompositeFieldPath, fromFieldPath: metadata.name, toFieldPath: spec.forProvider.name}
          - name: label
            base:
              apiVersion: gitea.example.org/v1alpha1
              kind: RepoLabel
              spec:
                forProvider:
                  owner: acme
                  repoSelector: {matchControllerRef: true}
                  name: bug
                  color: ee0701
          - name: milestone
            base:
              apiVersion: gitea.example.org/v1alpha1
              kind: Milestone
              spec:
                forProvider:
                  owner: acme
                  repoSelector: {matchControllerRef: true}
                  title: Launch
          - name: protection
            base:
              apiVersion: gitea.example.org/v1alpha1
              kind: BranchProtection
              spec:
                forProvider:
                  owner: acme
                  repoSelector: {matchControllerRef: true}
                  rule_name: main
                  required_approvals: 1
---
apiVersion: platform.example.org/v1alpha1
kind: Project
metadata: {name: catalog, namespace: default}
spec: {}
