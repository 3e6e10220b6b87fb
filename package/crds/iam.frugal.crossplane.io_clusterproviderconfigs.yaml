# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterproviderconfigs.iam.frugal.crossplane.io
spec:
  group: iam.frugal.crossplane.io
  names:
    kind: ClusterProviderConfig
    listKind: ClusterProviderConfigList
    plural: clusterproviderconfigs
    singular: clusterproviderconfig
    categories: [crossplane, provider, frugal, iam]
  scope: Cluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: READY
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].status
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: SECRET-NAME
          type: string
          jsonPath: .spec.credentials.secretRef.name
          priority: 1
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: Configures the provider for resources in any namespace.
          type: object
          required: [spec]
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: How the provider reaches the IAM of one AWS account.
              type: object
              required: [credentials]
              properties:
                credentials:
                  description: Where the credentials come from.
                  type: object
                  required: [source]
                  x-kubernetes-validations:
                    - rule: self.source != 'Secret' || has(self.secretRef)
                      message: source Secret needs secretRef
                    - rule: self.source != 'Environment' || has(self.env)
                      message: source Environment needs env
                    - rule: self.source != 'Filesystem' || has(self.fs)
                      message: source Filesystem needs fs
                    - rule: self.source != 'WebIdentity' || has(self.webIdentity)
                      message: source WebIdentity needs webIdentity
                    - rule: "!has(self.secretRef) || has(self.secretRef.__namespace__)"
                      message: a ClusterProviderConfig needs secretRef.namespace
                  properties:
                    source:
                      description: Secret, Environment and Filesystem give an AWS credentials file. InjectedIdentity is the first that the pod has of IRSA, Pod Identity and `AWS_ACCESS_KEY_ID`. A namespaced ProviderConfig can use only Secret.
                      type: string
                      enum: [None, Secret, InjectedIdentity, Environment, Filesystem, IRSA, PodIdentity, WebIdentity, InstanceProfile]
                    secretRef:
                      description: The Secret, for source Secret.
                      type: object
                      required: [name, key]
                      properties:
                        name:
                          description: The Secret's name.
                          type: string
                        namespace:
                          description: The Secret's namespace. A ClusterProviderConfig needs it; a ProviderConfig always reads its own namespace.
                          type: string
                        key:
                          description: The key that holds the credentials.
                          type: string
                    env:
                      description: The variable, for source Environment.
                      type: object
                      required: [name]
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                    fs:
                      description: The file, for source Filesystem.
                      type: object
                      required: [path]
                      properties:
                        path:
                          description: The file's path.
                          type: string
                    webIdentity:
                      description: The role and the token, for source WebIdentity.
                      type: object
                      required: [roleARN]
                      properties:
                        roleARN:
                          description: The role to assume.
                          type: string
                          pattern: ^arn:aws[a-z-]*:iam::[0-9]{12}:role/.+$
                          maxLength: 2048
                        roleSessionName:
                          description: What CloudTrail shows. The default is `frugal.CLUSTER@CONFIG`.
                          type: string
                          pattern: ^[\w+=,.@-]{2,64}$
                        tokenConfig:
                          description: Where the token is. The default is the file that `AWS_WEB_IDENTITY_TOKEN_FILE` names.
                          type: object
                          required: [source]
                          x-kubernetes-validations:
                            - rule: self.source != 'Secret' || has(self.secretRef)
                              message: source Secret needs secretRef
                            - rule: self.source != 'Filesystem' || has(self.fs)
                              message: source Filesystem needs fs
                          properties:
                            source:
                              description: The kind of source.
                              type: string
                              enum: [Secret, Filesystem]
                            secretRef:
                              description: The Secret, for source Secret.
                              type: object
                              required: [name, key]
                              properties:
                                name:
                                  description: The Secret's name.
                                  type: string
                                namespace:
                                  description: The Secret's namespace. A ClusterProviderConfig needs it; a ProviderConfig always reads its own namespace.
                                  type: string
                                key:
                                  description: The key that holds the credentials.
                                  type: string
                            fs:
                              description: The file, for source Filesystem. It is read again at each login.
                              type: object
                              required: [path]
                              properties:
                                path:
                                  description: The file's path.
                                  type: string
                profile:
                  description: The profile to use from the credentials file. The default is `default`, or the only one.
                  type: string
                assumeRoleChain:
                  description: Roles to assume in turn, starting from the credentials.
                  type: array
                  items:
                    type: object
                    required: [roleARN]
                    properties:
                      roleARN:
                        description: The role to assume.
                        type: string
                        pattern: ^arn:aws[a-z-]*:iam::[0-9]{12}:role/.+$
                        maxLength: 2048
                      externalID:
                        description: The external ID that the role's trust policy asks for.
                        type: string
                      roleSessionName:
                        description: What CloudTrail shows. The default is `frugal.CLUSTER@CONFIG`.
                        type: string
                        pattern: ^[\w+=,.@-]{2,64}$
                      tags:
                        description: Session tags. The role must allow `sts:TagSession`.
                        type: array
                        items:
                          type: object
                          required: [key, value]
                          properties:
                            key:
                              description: The tag's key.
                              type: string
                            value:
                              description: The tag's value.
                              type: string
                        maxItems: 50
                      transitiveTagKeys:
                        description: The tags that pass on to the next role of the chain.
                        type: array
                        items:
                          type: string
                        maxItems: 50
                  maxItems: 10
                region:
                  description: The region whose STS is used, which also selects the partition. The default is the profile's region or the pod's, else the main region of the first role's partition, else `us-east-1`.
                  type: string
                endpoint:
                  description: A URL that replaces both the IAM and the STS endpoint.
                  type: string
                allowInsecureHttp:
                  description: Lets the credentials go to an `endpoint` that is plain HTTP and not on loopback.
                  type: boolean
                clusterName:
                  description: This cluster's name in ownership tags and AWS session names. Give each cluster that shares the account its own. With it, a cluster that is rebuilt adopts the roles that it had.
                  type: string
                  pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                  maxLength: 100
                oidcIssuer:
                  description: The URL of the cluster's OIDC issuer, exactly as its tokens give it, for roles that name `serviceAccounts`.
                  type: string
                  pattern: ^(https://)?[A-Za-z0-9][A-Za-z0-9._/-]*$
                  maxLength: 255
                guardrails:
                  description: Limits on what objects may do, so that namespaces can make their own roles.
                  type: object
                  properties:
                    allowedActions:
                      description: Patterns for the actions that a statement may allow.
                      type: array
                      items:
                        type: string
                    forbiddenResources:
                      description: Patterns for the resources that no statement may allow anything on.
                      type: array
                      items:
                        type: string
                    allowedManagedPolicies:
                      description: Patterns for the ARNs of managed policies that may be attached, besides the namespace's own.
                      type: array
                      items:
                        type: string
                    allowedTrustPrincipals:
                      description: "Patterns for the principals that a trust policy may name: ARNs and service names. A federated principal needs its exact name, or a pattern with `-provider/` in it."
                      type: array
                      items:
                        type: string
                    permissionsBoundary:
                      description: The ARN of the permissions boundary that every role gets.
                      type: string
                    roleNameTemplate:
                      description: The name of every new role, such as `k8s-${namespace}.${name}`. Between those two there must be a character that no namespace has. It also names instance profiles.
                      type: string
                    policyNameTemplate:
                      description: The name of every new managed policy.
                      type: string
                    path:
                      description: The path of every new role and managed policy. The default is `/`.
                      type: string
                    defaultTrustPolicy:
                      description: The trust policy of a role that has no `assumeRolePolicy`, as JSON.
                      type: string
                    defaultTags:
                      description: Tags for every role and managed policy. An object cannot override them.
                      type: object
                      additionalProperties:
                        type: string
                    defaultManagedPolicyArns:
                      description: Managed policies that are attached to every role. An object cannot detach them.
                      type: array
                      items:
                        type: string
                    maxRolesPerNamespace:
                      description: The most roles that one namespace may have in the account.
                      type: integer
                      format: int32
                      minimum: 0
                    allowedKinds:
                      description: The kinds that may be used. The default is all of these but InstanceProfile. The guardrails do not cover the other kinds, so those are always refused.
                      type: array
                      items:
                        type: string
                        enum: [Role, Policy, RolePolicy, RolePolicyAttachment, InstanceProfile]
                    allowSessionTags:
                      description: Lets a trust policy allow `sts:TagSession`, by which a session can override the role's tags. EKS Pod Identity, whose tags are fixed, does not need this.
                      type: boolean
                pollInterval:
                  description: How often to look for drift, as a Go duration such as `90s` or `1h30m`. The default is the provider's `--poll`.
                  type: string
                  pattern: ^(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+$
                budget:
                  description: Sets the pace of requests by hand. IAM reports no quota, so `pollPercent` has no effect.
                  type: object
                  properties:
                    requestsPerMinute:
                      description: The most requests in any minute, evenly spaced.
                      type: integer
                      format: int32
                      minimum: 1
                    writesPerMinute:
                      description: The most writes in any minute, evenly spaced.
                      type: integer
                      format: int32
                      minimum: 1
                    pollPercent:
                      description: The share of the API's quota that polling may use, in percent. The default is 50.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 100
                endpoints:
                  description: URLs that come before `endpoint`, for one service each.
                  type: object
                  properties:
                    iam:
                      description: For IAM.
                      type: string
                    sts:
                      description: For STS.
                      type: string
                useFipsEndpoint:
                  description: Uses the FIPS endpoints. The default is the profile's or the pod's setting.
                  type: boolean
                useDualStackEndpoint:
                  description: Uses the endpoints that also have IPv6. The default is the profile's or the pod's setting.
                  type: boolean
                readOnly:
                  description: Stops every external write. Drift is still reported.
                  type: boolean
                deletionLimit:
                  description: Without it, each account has the default deletion brake.
                  type: object
                  properties:
                    count:
                      description: How many may go unapproved in one period. The default is 10, and 0 holds every one.
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 1000
                    period:
                      description: A Go duration. The default is `1h`.
                      type: string
                      pattern: ^([0-9]+(s|m|h))+$
                    kinds:
                      description: Patterns for the kinds that count. Other kinds then have no limit, so an empty list turns the brake off. If this is left out, Repository counts for GitHub, and its other kinds keep the default brake; for other APIs, every kind counts.
                      type: array
                      items:
                        type: string
                      maxItems: 64
                adoption:
                  description: What an object needs in order to adopt an existing resource. ExternalName, the default, needs the annotation. NaturalKey adopts whatever has the name that the spec gives, so that a cluster can be rebuilt from git.
                  type: string
                  enum: [ExternalName, NaturalKey]
                access:
                  description: ClusterProviderConfig only. If set, an object must match one of these rules.
                  type: array
                  items:
                    type: object
                    required: [namespaces]
                    properties:
                      namespaces:
                        description: Patterns for the namespace's name.
                        type: array
                        items:
                          type: string
                        maxItems: 256
                      kinds:
                        description: Patterns for the kind. The default is every kind.
                        type: array
                        items:
                          type: string
                        maxItems: 64
                      externalNames:
                        description: "Patterns for the resource's name: the fields that identify it and its `name`, joined by colons, or else its external name. `${namespace}` stands for the object's namespace. The default is every name."
                        type: array
                        items:
                          type: string
                        maxItems: 256
                      adopt:
                        description: Lets them manage or observe a resource that they did not create. The default is false.
                        type: boolean
                  maxItems: 1024
                caBundle:
                  description: PEM certificates to trust for the API's server, in place of the system's.
                  type: string
                  pattern: -----BEGIN CERTIFICATE-----
                  maxLength: 524288
            status:
              description: Whether the configuration works, and how much it is used.
              type: object
              properties:
                users:
                  description: How many resources use the configuration.
                  type: integer
                  format: int64
                recentDeletions:
                  description: The last deletes that the deletion brake counted.
                  type: array
                  items:
                    type: object
                    properties:
                      uid:
                        description: Of the deleted object.
                        type: string
                      kind:
                        description: Of the deleted object.
                        type: string
                      account:
                        description: Where its resource was.
                        type: string
                      time:
                        type: string
                        format: date-time
                conditions:
                  description: The object's conditions.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, lastTransitionTime]
                    properties:
                      type:
                        description: What the condition is about.
                        type: string
                      status:
                        description: True, False or Unknown.
                        type: string
                      reason:
                        description: Why, in one word.
                        type: string
                      message:
                        description: The cause and the remedy.
                        type: string
                      lastTransitionTime:
                        description: When the condition last changed.
                        type: string
                        format: date-time
                      observedGeneration:
                        description: The metadata.generation that the condition describes.
                        type: integer
                        format: int64
