# Each step waits for the ARN of the one before it. The function is ../composition/function.yaml.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: deploy-access-on-aws
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: DeployAccess
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: issuer
            base:
              apiVersion: iam.frugal.crossplane.io/v1alpha1
              kind: OpenIDConnectProvider
              metadata:
                annotations:
                  crossplane.io/external-name: https://token.actions.githubusercontent.com
              spec:
                managementPolicies: [Observe]
                forProvider: {}
            patches:
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.arn
                toFieldPath: status.issuerArn
          - name: role
            base:
              apiVersion: iam.frugal.crossplane.io/v1alpha1
              kind: Role
              spec:
                forProvider: {}
            patches:
              - type: FromCompositeFieldPath
                fromFieldPath: metadata.name
                toFieldPath: metadata.name
              - type: CombineFromComposite
                toFieldPath: spec.forProvider.assumeRolePolicy
                policy:
                  fromFieldPath: Required
                combine:
                  variables:
                    - fromFieldPath: status.issuerArn
                    - fromFieldPath: spec.owner
                    - fromFieldPath: spec.repository
                    - fromFieldPath: spec.branch
                  strategy: string
                  string:
                    fmt: |
                      {
                        "Version": "2012-10-17",
                        "Statement": [{
                          "Effect": "Allow",
                          "Action": "sts:AssumeRoleWithWebIdentity",
                          "Principal": {"Federated": "%s"},
                          "Condition": {"StringEquals": {
                            "token.actions.githubusercontent.com:aud": "sts.amazonaws.com",
                            "token.actions.githubusercontent.com:sub": "repo:%s/%s:ref:refs/heads/%s"
                          }}
                        }]
                      }
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.arn
                toFieldPath: status.roleArn
          - name: variable
            base:
              apiVersion: github.frugal.crossplane.io/v1alpha1
              kind: ActionsVariable
              spec:
                forProvider:
                  variableName: AWS_ROLE_ARN
            patches:
              - type: FromCompositeFieldPath
                fromFieldPath: spec.repository
                toFieldPath: spec.forProvider.repository
              - type: FromCompositeFieldPath
                fromFieldPath: status.roleArn
                toFieldPath: spec.forProvider.value
                policy:
                  fromFieldPath: Required
