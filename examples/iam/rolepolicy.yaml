apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: RolePolicy
metadata:
  name: send-notices
  namespace: platform
spec:
  forProvider:
    roleRef:
      name: reports
    policy: |
      {
        "Version": "2012-10-17",
        "Statement": [
          {"Effect": "Allow", "Action": ["sqs:SendMessage"], "Resource": "arn:aws:sqs:*:*:notices"}
        ]
      }
