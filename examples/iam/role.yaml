apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: Role
metadata:
  name: reports
  namespace: platform
spec:
  forProvider:
    description: Builds the nightly reports
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [
          {
            "Effect": "Allow",
            "Principal": {"Service": "lambda.amazonaws.com"},
            "Action": "sts:AssumeRole"
          }
        ]
      }
    tags:
      team: analytics
