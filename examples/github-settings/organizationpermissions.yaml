apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationPermissions
metadata:
  name: actions
  namespace: default
spec:
  forProvider:
    enabledRepositories: all
    allowedActions: selected
    allowedActionsConfig:
      - githubOwnedAllowed: true
        patternsAllowed: [docker/*]
