apiVersion: v1
kind: Secret
metadata:
  name: payments-packages
  namespace: default
stringData:
  value: replace-me
---
apiVersion: github.frugal.crossplane.io/v1alpha1
kind: DependabotSecret
metadata:
  name: payments-packages
  namespace: default
spec:
  forProvider:
    repository: payments
    secretName: PACKAGES_TOKEN
    plaintextValueSecretRef: {name: payments-packages, key: value}
