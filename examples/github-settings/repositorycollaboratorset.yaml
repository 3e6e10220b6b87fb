apiVersion: github.frugal.crossplane.io/v1alpha1
kind: RepositoryCollaboratorSet
metadata:
  name: workflows
  namespace: default
spec:
  forProvider:
    repository: workflows # Whoever else has a role in it is removed.
    team:
      - {teamId: billing, permission: push}
