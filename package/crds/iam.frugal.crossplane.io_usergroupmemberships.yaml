# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: usergroupmemberships.iam.frugal.crossplane.io
spec:
  group: iam.frugal.crossplane.io
  names:
    kind: UserGroupMembership
    listKind: UserGroupMembershipList
    plural: usergroupmemberships
    singular: usergroupmembership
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
        - name: USER
          type: string
          jsonPath: .spec.forProvider.user
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: Some of the groups that a user is in. Groups that it has never listed are left alone.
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
                  properties:
                    user:
                      description: The user's name.
                      type: string
                      pattern: ^[\w+=,.@-]+$
                      maxLength: 64
                    userRef:
                      description: Names the User that gives `user`.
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
                    userSelector:
                      description: Selects the User that gives `user`.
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
                    groups:
                      description: The groups' names. The user leaves one that is taken off the list.
                      type: array
                      items:
                        type: string
                        pattern: ^[\w+=,.@-]+$
                        maxLength: 128
                      maxItems: 100
                    groupRefs:
                      description: Names the Group objects that give `groups`.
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
                    groupSelector:
                      description: Selects the Group objects that give `groups`.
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
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    user:
                      description: The user's name.
                      type: string
                      pattern: ^[\w+=,.@-]+$
                      maxLength: 64
                    userRef:
                      description: Names the User that gives `user`.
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
                    userSelector:
                      description: Selects the User that gives `user`.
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
                    groups:
                      description: The groups' names. The user leaves one that is taken off the list.
                      type: array
                      items:
                        type: string
                        pattern: ^[\w+=,.@-]+$
                        maxLength: 128
                      maxItems: 100
                    groupRefs:
                      description: Names the Group objects that give `groups`.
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
                    groupSelector:
                      description: Selects the Group objects that give `groups`.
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
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.user) || has(self.forProvider.userRef) || has(self.forProvider.userSelector) || has(self.initProvider) && (has(self.initProvider.user) || has(self.initProvider.userRef) || has(self.initProvider.userSelector))"
                  message: spec.forProvider.user is required; set it, userRef or userSelector
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.groups) || has(self.forProvider.groupRefs) || has(self.forProvider.groupSelector) || has(self.initProvider) && (has(self.initProvider.groups) || has(self.initProvider.groupRefs) || has(self.initProvider.groupSelector))"
                  message: spec.forProvider.groups is required; set it, groupRefs or groupSelector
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
                    user:
                      description: The user's name.
                      type: string
                    groups:
                      description: The groups' names. The user leaves one that is taken off the list.
                      type: array
                      items:
                        type: string
                    id:
                      description: The external name, as last observed.
                      type: string
