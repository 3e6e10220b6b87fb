apiVersion: v1
kind: Secret
metadata:
  name: audit-hook
  namespace: default
stringData:
  url: https://audit.example.com/github
  secret: replace-me
---
apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationWebhook
metadata:
  name: audit
  namespace: default
spec:
  forProvider:
    events: [repository, team]
    configuration:
      - contentType: json
        urlSecretRef: {name: audit-hook, key: url}
        secretSecretRef: {name: audit-hook, key: secret}
