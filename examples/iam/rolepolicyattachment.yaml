apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: RolePolicyAttachment
metadata:
  name: reports-read-reports
  namespace: platform
spec:
  forProvider:
    roleRef:
      name: reports
    policyArnRef:
      name: read-reports
