# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pullrequests.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: PullRequest
    listKind: PullRequestList
    plural: pullrequests
    singular: pullrequest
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
        - name: REPOSITORY
          type: string
          jsonPath: .spec.forProvider.baseRepository
          priority: 1
        - name: HEAD
          type: string
          jsonPath: .spec.forProvider.headRef
          priority: 1
        - name: BASE
          type: string
          jsonPath: .status.atProvider.baseRef
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A pull request. Deleting it closes it. Once it is merged or closed, it is left as it is.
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
                    - rule: "!has(oldSelf.headRef) || has(self.headRef) && self.headRef == oldSelf.headRef"
                      message: headRef cannot change once it is set; create another object instead
                  properties:
                    baseRepository:
                      description: The repository's name.
                      type: string
                      pattern: ^\.*[A-Za-z0-9_-][A-Za-z0-9._-]*$
                      maxLength: 100
                    baseRepositoryRef:
                      description: Names the Repository that gives `baseRepository`.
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
                    baseRepositorySelector:
                      description: Selects the Repository that gives `baseRepository`.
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
                    headRef:
                      description: The branch with the changes, as `owner:branch` if it is in a fork.
                      type: string
                      pattern: ^\S+$
                      maxLength: 355
                    headRefRef:
                      description: Names the Branch that gives `headRef`.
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
                    headRefSelector:
                      description: Selects the Branch that gives `headRef`.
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
                    baseRef:
                      description: The branch to merge into.
                      type: string
                      pattern: ^[^\s:]+$
                      maxLength: 255
                    title:
                      description: The title.
                      type: string
                      maxLength: 256
                    body:
                      description: The description.
                      type: string
                      maxLength: 65536
                    maintainerCanModify:
                      description: Whether the repository's maintainers may push to a fork's branch. Used at creation.
                      type: boolean
                    owner:
                      description: The repository's owner, which must be the credentials' own.
                      type: string
                      maxLength: 100
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    baseRepository:
                      description: The repository's name.
                      type: string
                      pattern: ^\.*[A-Za-z0-9_-][A-Za-z0-9._-]*$
                      maxLength: 100
                    baseRepositoryRef:
                      description: Names the Repository that gives `baseRepository`.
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
                    baseRepositorySelector:
                      description: Selects the Repository that gives `baseRepository`.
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
                    headRef:
                      description: The branch with the changes, as `owner:branch` if it is in a fork.
                      type: string
                      pattern: ^\S+$
                      maxLength: 355
                    headRefRef:
                      description: Names the Branch that gives `headRef`.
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
                    headRefSelector:
                      description: Selects the Branch that gives `headRef`.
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
                    baseRef:
                      description: The branch to merge into.
                      type: string
                      pattern: ^[^\s:]+$
                      maxLength: 255
                    title:
                      description: The title.
                      type: string
                      maxLength: 256
                    body:
                      description: The description.
                      type: string
                      maxLength: 65536
                    maintainerCanModify:
                      description: Whether the repository's maintainers may push to a fork's branch. Used at creation.
                      type: boolean
                    owner:
                      description: The repository's owner, which must be the credentials' own.
                      type: string
                      maxLength: 100
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.baseRepository) || has(self.forProvider.baseRepositoryRef) || has(self.forProvider.baseRepositorySelector) || has(self.initProvider) && (has(self.initProvider.baseRepository) || has(self.initProvider.baseRepositoryRef) || has(self.initProvider.baseRepositorySelector))"
                  message: spec.forProvider.baseRepository is required; set it, baseRepositoryRef or baseRepositorySelector
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.headRef) || has(self.forProvider.headRefRef) || has(self.forProvider.headRefSelector) || has(self.initProvider) && (has(self.initProvider.headRef) || has(self.initProvider.headRefRef) || has(self.initProvider.headRefSelector))"
                  message: spec.forProvider.headRef is required; set it, headRefRef or headRefSelector
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.baseRef) || has(self.initProvider) && (has(self.initProvider.baseRef))"
                  message: spec.forProvider.baseRef is required
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.title) || has(self.initProvider) && (has(self.initProvider.title))"
                  message: spec.forProvider.title is required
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
                    baseRepository:
                      description: The repository's name.
                      type: string
                    headRef:
                      description: The branch with the changes, as `owner:branch` if it is in a fork.
                      type: string
                    baseRef:
                      description: The branch to merge into.
                      type: string
                    title:
                      description: The title.
                      type: string
                    body:
                      description: The description.
                      type: string
                    number:
                      description: The number.
                      type: integer
                      format: int64
                    state:
                      description: "`open` or `closed`."
                      type: string
                    draft:
                      description: Whether it is a draft.
                      type: boolean
                    openedBy:
                      description: Its author's login.
                      type: string
                    htmlUrl:
                      description: Its page.
                      type: string
                    id:
                      description: The external name, as last observed.
                      type: string
