# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: organizationpermissions.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: OrganizationPermissions
    listKind: OrganizationPermissionsList
    plural: organizationpermissions
    singular: organizationpermissions
    categories: [crossplane, managed, frugal, github]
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
        - name: REPOSITORIES
          type: string
          jsonPath: .status.atProvider.enabledRepositories
          priority: 1
        - name: ACTIONS
          type: string
          jsonPath: .status.atProvider.allowedActions
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: Where GitHub Actions run in the organisation, and which. Deleting it leaves the policy in force.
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
                    enabledRepositories:
                      description: Which repositories may run workflows.
                      type: string
                      enum: [all, none, selected]
                    enabledRepositoriesConfig:
                      description: With enabledRepositories `selected`, which those are.
                      type: array
                      items:
                        type: object
                        properties:
                          repositoryIds:
                            description: The repositories' numeric IDs.
                            type: array
                            items:
                              type: integer
                              format: int64
                              minimum: 1
                          repositoryIdsRefs:
                            description: Names the Repository objects that give `repositoryIds`.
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
                          repositoryIdsSelector:
                            description: Selects the Repository objects that give `repositoryIds`.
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
                      maxItems: 1
                    allowedActions:
                      description: Which actions may run.
                      type: string
                      enum: [all, local_only, selected]
                    allowedActionsConfig:
                      description: With allowedActions `selected`, which those are.
                      type: array
                      items:
                        type: object
                        properties:
                          githubOwnedAllowed:
                            description: Whether those of GitHub itself may run.
                            type: boolean
                          verifiedAllowed:
                            description: Whether those of verified Marketplace creators may run.
                            type: boolean
                          patternsAllowed:
                            description: Patterns for others that may run, such as `docker/*`.
                            type: array
                            items:
                              type: string
                              maxLength: 255
                            maxItems: 1000
                      maxItems: 1
                    shaPinningRequired:
                      description: Whether actions must be pinned to a full commit ID.
                      type: boolean
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    enabledRepositories:
                      description: Which repositories may run workflows.
                      type: string
                      enum: [all, none, selected]
                    enabledRepositoriesConfig:
                      description: With enabledRepositories `selected`, which those are.
                      type: array
                      items:
                        type: object
                        properties:
                          repositoryIds:
                            description: The repositories' numeric IDs.
                            type: array
                            items:
                              type: integer
                              format: int64
                              minimum: 1
                          repositoryIdsRefs:
                            description: Names the Repository objects that give `repositoryIds`.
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
                          repositoryIdsSelector:
                            description: Selects the Repository objects that give `repositoryIds`.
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
                      maxItems: 1
                    allowedActions:
                      description: Which actions may run.
                      type: string
                      enum: [all, local_only, selected]
                    allowedActionsConfig:
                      description: With allowedActions `selected`, which those are.
                      type: array
                      items:
                        type: object
                        properties:
                          githubOwnedAllowed:
                            description: Whether those of GitHub itself may run.
                            type: boolean
                          verifiedAllowed:
                            description: Whether those of verified Marketplace creators may run.
                            type: boolean
                          patternsAllowed:
                            description: Patterns for others that may run, such as `docker/*`.
                            type: array
                            items:
                              type: string
                              maxLength: 255
                            maxItems: 1000
                      maxItems: 1
                    shaPinningRequired:
                      description: Whether actions must be pinned to a full commit ID.
                      type: boolean
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.enabledRepositories) || has(self.initProvider) && (has(self.initProvider.enabledRepositories))"
                  message: spec.forProvider.enabledRepositories is required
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
                    enabledRepositories:
                      description: Which repositories may run workflows.
                      type: string
                    enabledRepositoriesConfig:
                      description: With enabledRepositories `selected`, which those are.
                      type: array
                      items:
                        type: object
                        properties:
                          repositoryIds:
                            description: The repositories' numeric IDs.
                            type: array
                            items:
                              type: integer
                              format: int64
                    allowedActions:
                      description: Which actions may run.
                      type: string
                    allowedActionsConfig:
                      description: With allowedActions `selected`, which those are.
                      type: array
                      items:
                        type: object
                        properties:
                          githubOwnedAllowed:
                            description: Whether those of GitHub itself may run.
                            type: boolean
                          verifiedAllowed:
                            description: Whether those of verified Marketplace creators may run.
                            type: boolean
                          patternsAllowed:
                            description: Patterns for others that may run, such as `docker/*`.
                            type: array
                            items:
                              type: string
                    shaPinningRequired:
                      description: Whether actions must be pinned to a full commit ID.
                      type: boolean
                    id:
                      description: The external name, as last observed.
                      type: string
