apiVersion: github.frugal.crossplane.io/v1alpha1
kind: OrganizationRoleUser
metadata:
  name: auditor
  namespace: default
spec:
  forProvider:
    roleId: 8132 # all_repo_read
    login: your_login
