apiVersion: v1
kind: Secret
metadata:
  name: packages
  namespace: default
stringData:
  value: replace-me
---
apiVersion: github.frugal.crossplane.io/v1alpha1
kind: DependabotOrganizationSecret
metadata:
  name: packages
  namespace: default
spec:
  forProvider:
    secretName: PACKAGES_TOKEN
    visibility: private
    plaintextValueSecretRef: {name: packages, key: value}
