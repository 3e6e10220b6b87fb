apiVersion: github.frugal.crossplane.io/v1alpha1
kind: Members
metadata:
  name: billing
  namespace: default
spec:
  forProvider:
    teamId: billing
    members: # Whoever else is in the team is removed.
      - {username: your_login, role: maintainer}
