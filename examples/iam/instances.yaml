# What a group of EC2 instances needs besides role.yaml.
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: InstanceProfile
metadata:
  name: reports
  namespace: platform
spec:
  forProvider:
    roleRef:
      name: reports
---
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: ServiceLinkedRole
metadata:
  name: scaling-reports
  namespace: platform
spec:
  forProvider:
    awsServiceName: autoscaling.amazonaws.com
    customSuffix: reports
