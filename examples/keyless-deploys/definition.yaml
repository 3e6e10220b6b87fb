apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: deployaccesses.platform.example.org
spec:
  scope: Namespaced
  group: platform.example.org
  names:
    kind: DeployAccess
    plural: deployaccesses
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          description: An AWS role, with this object's name, that one branch of one repository may assume.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [owner, repository]
              # The patterns keep these from being anything but text in the trust policy.
              properties:
                owner:
                  description: The organisation, in the case that GitHub shows.
                  type: string
                  pattern: ^[A-Za-z0-9_-]+$
                repository:
                  description: The repository, likewise.
                  type: string
                  pattern: ^[A-Za-z0-9._-]+$
                branch:
                  description: The branch whose workflows may deploy.
                  type: string
                  pattern: ^[A-Za-z0-9._/-]+$
                  default: main
            status:
              type: object
              properties:
                issuerArn:
                  description: The ARN of the account's provider for GitHub Actions.
                  type: string
                roleArn:
                  description: The role's ARN.
                  type: string
