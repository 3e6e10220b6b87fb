# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: roles.iam.frugal.crossplane.io
spec:
  group: iam.frugal.crossplane.io
  names:
    kind: Role
    listKind: RoleList
    plural: roles
    singular: role
    categories: [crossplane, managed, frugal, iam]
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: SYNCED
          type: string
          jsonPath: .status.conditions[?(@.type=='Synced')].status
        - name: READY
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].status
        - name: EXTERNAL-NAME
          type: string
          jsonPath: .metadata.annotations.crossplane\.io/external-name
        - name: DRIFT
          type: string
          jsonPath: .status.conditions[?(@.type=='Drifted')].message
        - name: ARN
          type: string
          jsonPath: .status.atProvider.arn
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: An IAM role.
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
              description: What the resource should be, and how to manage it.
              type: object
              required: [forProvider]
              properties:
                providerConfigRef:
                  description: The configuration that gives the credentials.
                  type: object
                  default:
                    kind: ClusterProviderConfig
                    name: default
                  required: [kind, name]
                  properties:
                    kind:
                      type: string
                      enum: [ProviderConfig, ClusterProviderConfig]
                    name:
                      type: string
                      minLength: 1
                managementPolicies:
                  description: What the provider may do. Without Delete, the external resource is kept.
                  type: array
                  default: ["*"]
                  maxItems: 16
                  items:
                    type: string
                    enum: [Observe, Create, Update, Delete, LateInitialize, "*"]
                  x-kubernetes-validations:
                    - rule: "self.all(p, p == '*') || !('*' in self) && 'Observe' in self && ('Create' in self || !('Delete' in self) || !('Update' in self || 'LateInitialize' in self))"
                      message: use ['*'] alone, or a list with Observe; Delete beside Update or LateInitialize also needs Create
                writeConnectionSecretToRef:
                  description: A Secret in this namespace that receives the connection details.
                  type: object
                  required: [name]
                  properties:
                    name:
                      type: string
                      minLength: 1
                forProvider:
                  description: The desired state. Only the fields that are set are enforced.
                  type: object
                  x-kubernetes-validations:
                    - rule: "!has(oldSelf.path) || has(self.path) && self.path == oldSelf.path"
                      message: path cannot change once it is set; create another object instead
                  properties:
                    assumeRolePolicy:
                      description: The trust policy, as JSON. It may be left out if `serviceAccounts` or the config's `defaultTrustPolicy` is set.
                      type: string
                    serviceAccounts:
                      description: "Service accounts that may assume the role through IRSA: a name in this namespace, or `namespace/name`. Their statement is added to the trust policy."
                      type: array
                      items:
                        type: string
                        pattern: ^([a-z0-9][a-z0-9-]*/)?[a-z0-9][a-z0-9.-]*$
                        maxLength: 317
                      maxItems: 50
                    description:
                      description: What the role is for.
                      type: string
                      maxLength: 1000
                    maxSessionDuration:
                      description: The longest session, in seconds. A new role gets 3600.
                      type: integer
                      format: int32
                      minimum: 3600
                      maximum: 43200
                    path:
                      description: The role's path. The default is `/`.
                      type: string
                      pattern: ^/([!-~]+/)?$
                      maxLength: 512
                    permissionsBoundary:
                      description: The ARN of the permissions boundary. An empty string removes it.
                      type: string
                    inlinePolicy:
                      description: All of the role's inline policies; any other is deleted. Leave it out where RolePolicy objects manage them.
                      type: array
                      items:
                        type: object
                        required: [name, policy]
                        properties:
                          name:
                            description: The policy's name.
                            type: string
                            pattern: ^[\w+=,.@-]+$
                            maxLength: 128
                          policy:
                            description: The policy document, as JSON.
                            type: string
                    managedPolicyArns:
                      description: All of the role's managed policies, besides the config's defaults; any other is detached. Leave it out where RolePolicyAttachment objects manage them.
                      type: array
                      items:
                        type: string
                    managedPolicyArnsRefs:
                      description: Names the Policy objects that give `managedPolicyArns`.
                      type: array
                      items:
                        type: object
                        required: [name]
                        properties:
                          name:
                            description: The object's name.
                            type: string
                            minLength: 1
                          namespace:
                            description: Where to look. The default is this namespace.
                            type: string
                          policy:
                            description: How the reference is resolved.
                            type: object
                            properties:
                              resolution:
                                description: Optional forgives a target that is missing.
                                type: string
                                enum: [Required, Optional]
                                default: Required
                              resolve:
                                description: Always follows the target even once the field has a value.
                                type: string
                                enum: [Always, IfNotPresent]
                    managedPolicyArnsSelector:
                      description: Selects the Policy objects that give `managedPolicyArns`.
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that the object must have.
                          type: object
                          additionalProperties:
                            type: string
                        matchControllerRef:
                          description: Matches only objects with the same controller as this one.
                          type: boolean
                        namespace:
                          description: Where to look. The default is this namespace.
                          type: string
                        policy:
                          description: How the reference is resolved.
                          type: object
                          properties:
                            resolution:
                              description: Optional forgives a target that is missing.
                              type: string
                              enum: [Required, Optional]
                              default: Required
                            resolve:
                              description: Always follows the target even once the field has a value.
                              type: string
                              enum: [Always, IfNotPresent]
                    tags:
                      description: All of the role's tags, besides the ownership tags and the config's defaults.
                      type: object
                      additionalProperties:
                        type: string
                    forceDetachPolicies:
                      description: When the role is deleted, also removes policies that this provider did not attach.
                      type: boolean
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    assumeRolePolicy:
                      description: The trust policy, as JSON. It may be left out if `serviceAccounts` or the config's `defaultTrustPolicy` is set.
                      type: string
                    serviceAccounts:
                      description: "Service accounts that may assume the role through IRSA: a name in this namespace, or `namespace/name`. Their statement is added to the trust policy."
                      type: array
                      items:
                        type: string
                        pattern: ^([a-z0-9][a-z0-9-]*/)?[a-z0-9][a-z0-9.-]*$
                        maxLength: 317
                      maxItems: 50
                    description:
                      description: What the role is for.
                      type: string
                      maxLength: 1000
                    maxSessionDuration:
                      description: The longest session, in seconds. A new role gets 3600.
                      type: integer
                      format: int32
                      minimum: 3600
                      maximum: 43200
                    path:
                      description: The role's path. The default is `/`.
                      type: string
                      pattern: ^/([!-~]+/)?$
                      maxLength: 512
                    permissionsBoundary:
                      description: The ARN of the permissions boundary. An empty string removes it.
                      type: string
                    inlinePolicy:
                      description: All of the role's inline policies; any other is deleted. Leave it out where RolePolicy objects manage them.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            description: The policy's name.
                            type: string
                            pattern: ^[\w+=,.@-]+$
                            maxLength: 128
                          policy:
                            description: The policy document, as JSON.
                            type: string
                    managedPolicyArns:
                      description: All of the role's managed policies, besides the config's defaults; any other is detached. Leave it out where RolePolicyAttachment objects manage them.
                      type: array
                      items:
                        type: string
                    managedPolicyArnsRefs:
                      description: Names the Policy objects that give `managedPolicyArns`.
                      type: array
                      items:
                        type: object
                        required: [name]
                        properties:
                          name:
                            description: The object's name.
                            type: string
                            minLength: 1
                          namespace:
                            description: Where to look. The default is this namespace.
                            type: string
                          policy:
                            description: How the reference is resolved.
                            type: object
                            properties:
                              resolution:
                                description: Optional forgives a target that is missing.
                                type: string
                                enum: [Required, Optional]
                                default: Required
                              resolve:
                                description: Always follows the target even once the field has a value.
                                type: string
                                enum: [Always, IfNotPresent]
                    managedPolicyArnsSelector:
                      description: Selects the Policy objects that give `managedPolicyArns`.
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that the object must have.
                          type: object
                          additionalProperties:
                            type: string
                        matchControllerRef:
                          description: Matches only objects with the same controller as this one.
                          type: boolean
                        namespace:
                          description: Where to look. The default is this namespace.
                          type: string
                        policy:
                          description: How the reference is resolved.
                          type: object
                          properties:
                            resolution:
                              description: Optional forgives a target that is missing.
                              type: string
                              enum: [Required, Optional]
                              default: Required
                            resolve:
                              description: Always follows the target even once the field has a value.
                              type: string
                              enum: [Always, IfNotPresent]
                    tags:
                      description: All of the role's tags, besides the ownership tags and the config's defaults.
                      type: object
                      additionalProperties:
                        type: string
                    forceDetachPolicies:
                      description: When the role is deleted, also removes policies that this provider did not attach.
                      type: boolean
            status:
              description: What the provider last saw and did.
              type: object
              properties:
                observedGeneration:
                  description: The metadata.generation that this status describes.
                  type: integer
                  format: int64
                lastHandledReconcileAt:
                  description: The last crossplane.io/reconcile-requested-at value that was acted on.
                  type: string
                boundTo:
                  description: The provider's copy of the annotations that tie this object to its resource.
                  type: object
                  properties:
                    id:
                      type: string
                    record:
                      type: string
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
                atProvider:
                  description: The state as last observed.
                  type: object
                  properties:
                    assumeRolePolicy:
                      description: The trust policy, as JSON. It may be left out if `serviceAccounts` or the config's `defaultTrustPolicy` is set.
                      type: string
                    description:
                      description: What the role is for.
                      type: string
                    maxSessionDuration:
                      description: The longest session, in seconds. A new role gets 3600.
                      type: integer
                      format: int32
                    path:
                      description: The role's path. The default is `/`.
                      type: string
                    permissionsBoundary:
                      description: The ARN of the permissions boundary. An empty string removes it.
                      type: string
                    inlinePolicy:
                      description: All of the role's inline policies; any other is deleted. Leave it out where RolePolicy objects manage them.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            description: The policy's name.
                            type: string
                          policy:
                            description: The policy document, as JSON.
                            type: string
                    managedPolicyArns:
                      description: All of the role's managed policies, besides the config's defaults; any other is detached. Leave it out where RolePolicyAttachment objects manage them.
                      type: array
                      items:
                        type: string
                    tags:
                      description: All of the role's tags, besides the ownership tags and the config's defaults.
                      type: object
                      additionalProperties:
                        type: string
                    arn:
                      description: The role's ARN.
                      type: string
                    createDate:
                      description: When the role was made.
                      type: string
                    uniqueId:
                      description: IAM's ID for the role.
                      type: string
                    tagsAll:
                      description: Every tag, with the ownership tags and the config's defaults.
                      type: object
                      additionalProperties:
                        type: string
                    annotatedServiceAccounts:
                      description: The service accounts that carry the role's annotation.
                      type: array
                      items:
                        type: string
                    id:
                      description: The external name, as last observed.
                      type: string
