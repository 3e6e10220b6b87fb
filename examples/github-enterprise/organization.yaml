apiVersion: github.frugal.crossplane.io/v1alpha1
kind: Organization
metadata:
  name: acme-labs
  namespace: default
spec:
  forProvider:
    name: acme-labs
    enterpriseId: E_kgDOAQ
    adminLogins: [your_login]
    billingEmail: bills@example.com
