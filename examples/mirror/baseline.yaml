# Gives every repository with the topic "production" a file, a grant and a protection. A repository
# that loses the topic loses them again. It needs baseline-runtime.yaml.
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Mirror
metadata: {name: production, namespace: default}
spec:
  forProvider:
    from: {group: github, kind: Repository}
    match: [{field: /topics/*, regex: production}]
    templates:
      - apiVersion: github.frugal.crossplane.io/v1alpha1
        kind: RepositoryFile
        metadata: {name: "${/name | slug}-owners"}
        spec:
          forProvider:
            repository: ${/name}
            file: .github/CODEOWNERS
            content: "* @acme/on-call\n"
      - apiVersion: github.frugal.crossplane.io/v1alpha1
        kind: TeamRepository
        metadata: {name: "${/name | slug}-on-call"}
        spec:
          forProvider:
            repository: ${/name}
            teamId: on-call
            permission: maintain
      - apiVersion: github.frugal.crossplane.io/v1alpha1
        kind: BranchProtection
        metadata: {name: "${/name | slug}-main"}
        spec:
          forProvider:
            repositoryId: ${/name}
            pattern: main
            requiredLinearHistory: true
