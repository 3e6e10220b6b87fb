# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: branchprotections.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: BranchProtection
    listKind: BranchProtectionList
    plural: branchprotections
    singular: branchprotection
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
          jsonPath: .spec.forProvider.repositoryId
          priority: 1
        - name: PATTERN
          type: string
          jsonPath: .status.atProvider.pattern
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A protection rule for the branches of a repository that match a pattern.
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
                    repositoryId:
                      description: The repository's name or node ID.
                      type: string
                      pattern: ^\.*[A-Za-z0-9_-][A-Za-z0-9._=+-]*$
                      maxLength: 100
                    repositoryIdRef:
                      description: Names the Repository that gives `repositoryId`.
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
                    repositoryIdSelector:
                      description: Selects the Repository that gives `repositoryId`.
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
                    pattern:
                      description: The branches to protect, such as `main` or `release/*`.
                      type: string
                      pattern: ^\S+$
                      maxLength: 255
                    enforceAdmins:
                      description: Whether the rule binds administrators too.
                      type: boolean
                    requireSignedCommits:
                      description: Whether commits need a verified signature.
                      type: boolean
                    requiredLinearHistory:
                      description: Whether merge commits are refused.
                      type: boolean
                    requireConversationResolution:
                      description: Whether review threads must be resolved before a merge.
                      type: boolean
                    allowsDeletions:
                      description: Whether those who can push can delete a branch.
                      type: boolean
                    allowsForcePushes:
                      description: Whether all who can push can force-push.
                      type: boolean
                    forcePushBypassers:
                      description: Who can force-push when `allowsForcePushes` is false. Each is `/login`, `org/team-slug` or a node ID.
                      type: array
                      items:
                        type: string
                        pattern: ^\S+$
                        maxLength: 255
                    lockBranch:
                      description: Whether the branches are read-only.
                      type: boolean
                    requiredStatusChecks:
                      description: Checks that must pass before a merge. An empty list requires none.
                      type: array
                      items:
                        type: object
                        properties:
                          strict:
                            description: Whether a branch must be up to date with its base.
                            type: boolean
                          contexts:
                            description: The names of the checks.
                            type: array
                            items:
                              type: string
                              maxLength: 255
                      maxItems: 1
                    requiredPullRequestReviews:
                      description: Requires pull requests, and says how they are reviewed. An empty list requires none.
                      type: array
                      items:
                        type: object
                        properties:
                          requiredApprovingReviewCount:
                            description: How many approvals a merge needs.
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 6
                          dismissStaleReviews:
                            description: Whether a new commit cancels earlier approvals.
                            type: boolean
                          requireCodeOwnerReviews:
                            description: Whether the owners of the changed files must approve.
                            type: boolean
                          requireLastPushApproval:
                            description: Whether someone other than the last pusher must approve.
                            type: boolean
                          restrictDismissals:
                            description: Whether only `dismissalRestrictions` can dismiss a review. A list that is not empty implies it.
                            type: boolean
                          dismissalRestrictions:
                            description: Who can dismiss a review. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                              pattern: ^\S+$
                              maxLength: 255
                          pullRequestBypassers:
                            description: Who can push without a pull request. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                              pattern: ^\S+$
                              maxLength: 255
                      maxItems: 1
                    restrictPushes:
                      description: Limits who can push. An empty list lifts the limit.
                      type: array
                      items:
                        type: object
                        properties:
                          blocksCreations:
                            description: Whether the limit also covers creating a branch.
                            type: boolean
                          pushAllowances:
                            description: Who can push. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                              pattern: ^\S+$
                              maxLength: 255
                      maxItems: 1
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    repositoryId:
                      description: The repository's name or node ID.
                      type: string
                      pattern: ^\.*[A-Za-z0-9_-][A-Za-z0-9._=+-]*$
                      maxLength: 100
                    repositoryIdRef:
                      description: Names the Repository that gives `repositoryId`.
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
                    repositoryIdSelector:
                      description: Selects the Repository that gives `repositoryId`.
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
                    pattern:
                      description: The branches to protect, such as `main` or `release/*`.
                      type: string
                      pattern: ^\S+$
                      maxLength: 255
                    enforceAdmins:
                      description: Whether the rule binds administrators too.
                      type: boolean
                    requireSignedCommits:
                      description: Whether commits need a verified signature.
                      type: boolean
                    requiredLinearHistory:
                      description: Whether merge commits are refused.
                      type: boolean
                    requireConversationResolution:
                      description: Whether review threads must be resolved before a merge.
                      type: boolean
                    allowsDeletions:
                      description: Whether those who can push can delete a branch.
                      type: boolean
                    allowsForcePushes:
                      description: Whether all who can push can force-push.
                      type: boolean
                    forcePushBypassers:
                      description: Who can force-push when `allowsForcePushes` is false. Each is `/login`, `org/team-slug` or a node ID.
                      type: array
                      items:
                        type: string
                        pattern: ^\S+$
                        maxLength: 255
                    lockBranch:
                      description: Whether the branches are read-only.
                      type: boolean
                    requiredStatusChecks:
                      description: Checks that must pass before a merge. An empty list requires none.
                      type: array
                      items:
                        type: object
                        properties:
                          strict:
                            description: Whether a branch must be up to date with its base.
                            type: boolean
                          contexts:
                            description: The names of the checks.
                            type: array
                            items:
                              type: string
                              maxLength: 255
                      maxItems: 1
                    requiredPullRequestReviews:
                      description: Requires pull requests, and says how they are reviewed. An empty list requires none.
                      type: array
                      items:
                        type: object
                        properties:
                          requiredApprovingReviewCount:
                            description: How many approvals a merge needs.
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 6
                          dismissStaleReviews:
                            description: Whether a new commit cancels earlier approvals.
                            type: boolean
                          requireCodeOwnerReviews:
                            description: Whether the owners of the changed files must approve.
                            type: boolean
                          requireLastPushApproval:
                            description: Whether someone other than the last pusher must approve.
                            type: boolean
                          restrictDismissals:
                            description: Whether only `dismissalRestrictions` can dismiss a review. A list that is not empty implies it.
                            type: boolean
                          dismissalRestrictions:
                            description: Who can dismiss a review. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                              pattern: ^\S+$
                              maxLength: 255
                          pullRequestBypassers:
                            description: Who can push without a pull request. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                              pattern: ^\S+$
                              maxLength: 255
                      maxItems: 1
                    restrictPushes:
                      description: Limits who can push. An empty list lifts the limit.
                      type: array
                      items:
                        type: object
                        properties:
                          blocksCreations:
                            description: Whether the limit also covers creating a branch.
                            type: boolean
                          pushAllowances:
                            description: Who can push. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                              pattern: ^\S+$
                              maxLength: 255
                      maxItems: 1
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.repositoryId) || has(self.forProvider.repositoryIdRef) || has(self.forProvider.repositoryIdSelector) || has(self.initProvider) && (has(self.initProvider.repositoryId) || has(self.initProvider.repositoryIdRef) || has(self.initProvider.repositoryIdSelector))"
                  message: spec.forProvider.repositoryId is required; set it, repositoryIdRef or repositoryIdSelector
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.pattern) || has(self.initProvider) && (has(self.initProvider.pattern))"
                  message: spec.forProvider.pattern is required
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
                    repositoryId:
                      description: The repository's name or node ID.
                      type: string
                    pattern:
                      description: The branches to protect, such as `main` or `release/*`.
                      type: string
                    enforceAdmins:
                      description: Whether the rule binds administrators too.
                      type: boolean
                    requireSignedCommits:
                      description: Whether commits need a verified signature.
                      type: boolean
                    requiredLinearHistory:
                      description: Whether merge commits are refused.
                      type: boolean
                    requireConversationResolution:
                      description: Whether review threads must be resolved before a merge.
                      type: boolean
                    allowsDeletions:
                      description: Whether those who can push can delete a branch.
                      type: boolean
                    allowsForcePushes:
                      description: Whether all who can push can force-push.
                      type: boolean
                    forcePushBypassers:
                      description: Who can force-push when `allowsForcePushes` is false. Each is `/login`, `org/team-slug` or a node ID.
                      type: array
                      items:
                        type: string
                    lockBranch:
                      description: Whether the branches are read-only.
                      type: boolean
                    requiredStatusChecks:
                      description: Checks that must pass before a merge. An empty list requires none.
                      type: array
                      items:
                        type: object
                        properties:
                          strict:
                            description: Whether a branch must be up to date with its base.
                            type: boolean
                          contexts:
                            description: The names of the checks.
                            type: array
                            items:
                              type: string
                    requiredPullRequestReviews:
                      description: Requires pull requests, and says how they are reviewed. An empty list requires none.
                      type: array
                      items:
                        type: object
                        properties:
                          requiredApprovingReviewCount:
                            description: How many approvals a merge needs.
                            type: integer
                            format: int32
                          dismissStaleReviews:
                            description: Whether a new commit cancels earlier approvals.
                            type: boolean
                          requireCodeOwnerReviews:
                            description: Whether the owners of the changed files must approve.
                            type: boolean
                          requireLastPushApproval:
                            description: Whether someone other than the last pusher must approve.
                            type: boolean
                          restrictDismissals:
                            description: Whether only `dismissalRestrictions` can dismiss a review. A list that is not empty implies it.
                            type: boolean
                          dismissalRestrictions:
                            description: Who can dismiss a review. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                          pullRequestBypassers:
                            description: Who can push without a pull request. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                    restrictPushes:
                      description: Limits who can push. An empty list lifts the limit.
                      type: array
                      items:
                        type: object
                        properties:
                          blocksCreations:
                            description: Whether the limit also covers creating a branch.
                            type: boolean
                          pushAllowances:
                            description: Who can push. Each is `/login`, `org/team-slug` or a node ID.
                            type: array
                            items:
                              type: string
                    id:
                      description: The external name, as last observed.
                      type: string
