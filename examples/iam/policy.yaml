apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: Policy
metadata:
  name: read-reports
  namespace: platform
spec:
  forProvider:
    policy: |
      {
        "Version": "2012-10-17",
        "Statement": [
          {
            "Effect": "Allow",
            "Action": ["s3:GetObject", "s3:ListBucket"],
            "Resource": ["arn:aws:s3:::reports", "arn:aws:s3:::reports/*"]
          }
        ]
      }
