# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: repositoryrulesets.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: RepositoryRuleset
    listKind: RepositoryRulesetList
    plural: repositoryrulesets
    singular: repositoryruleset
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
          jsonPath: .spec.forProvider.repository
          priority: 1
        - name: TARGET
          type: string
          jsonPath: .status.atProvider.target
          priority: 1
        - name: ENFORCEMENT
          type: string
          jsonPath: .status.atProvider.enforcement
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: Rules for the branches, tags or pushes of one repository.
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
                    repository:
                      description: The repository's name.
                      type: string
                      pattern: ^\.*[A-Za-z0-9_-][A-Za-z0-9._-]*$
                      maxLength: 100
                    repositoryRef:
                      description: Names the Repository that gives `repository`.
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
                    repositorySelector:
                      description: Selects the Repository that gives `repository`.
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
                    name:
                      description: The ruleset's name.
                      type: string
                      pattern: ^\S(.*\S)?$
                      maxLength: 255
                    target:
                      description: What the rules apply to.
                      type: string
                      enum: [branch, tag, push]
                    enforcement:
                      description: Whether the rules are in force. `evaluate` only reports, and needs an enterprise plan.
                      type: string
                      enum: [disabled, active, evaluate]
                    bypassActors:
                      description: Whom the rules do not bind.
                      type: array
                      items:
                        type: object
                        required: [actorType, bypassMode]
                        properties:
                          actorId:
                            description: The ID of the team, user, app or role. It is ignored for `OrganizationAdmin`, `EnterpriseOwner` and `DeployKey`.
                            type: integer
                            format: int64
                            minimum: 0
                          actorIdRef:
                            description: Names the Team that gives `actorId`.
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
                          actorIdSelector:
                            description: Selects the Team that gives `actorId`.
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
                          actorType:
                            description: What kind of actor it is.
                            type: string
                            enum: [RepositoryRole, Team, Integration, OrganizationAdmin, DeployKey, User, EnterpriseOwner, EnterpriseRole]
                          bypassMode:
                            description: When the actor can bypass the rules.
                            type: string
                            enum: [always, pull_request, exempt]
                    conditions:
                      description: Where the rules apply.
                      type: array
                      items:
                        type: object
                        required: [refName]
                        properties:
                          refName:
                            description: The refs to cover.
                            type: array
                            items:
                              type: object
                              properties:
                                include:
                                  description: Names or patterns, of which a ref must match one. `~DEFAULT_BRANCH` and `~ALL` are also accepted.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                                exclude:
                                  description: Names or patterns that leave a ref out.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                            maxItems: 1
                      maxItems: 1
                    rules:
                      description: The rules.
                      type: array
                      items:
                        type: object
                        properties:
                          creation:
                            description: Whether only bypass actors can create a matching ref.
                            type: boolean
                          update:
                            description: Whether only bypass actors can update a matching ref.
                            type: boolean
                          deletion:
                            description: Whether only bypass actors can delete a matching ref.
                            type: boolean
                          nonFastForward:
                            description: Whether force pushes are refused.
                            type: boolean
                          requiredLinearHistory:
                            description: Whether merge commits are refused.
                            type: boolean
                          requiredSignatures:
                            description: Whether commits need a verified signature.
                            type: boolean
                          pullRequest:
                            description: Requires a pull request.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredApprovingReviewCount:
                                  description: How many approvals a merge needs.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 10
                                dismissStaleReviewsOnPush:
                                  description: Whether a new commit cancels earlier approvals.
                                  type: boolean
                                requireCodeOwnerReview:
                                  description: Whether the owners of the changed files must approve.
                                  type: boolean
                                requireLastPushApproval:
                                  description: Whether someone other than the last pusher must approve.
                                  type: boolean
                                requiredReviewThreadResolution:
                                  description: Whether review threads must be resolved.
                                  type: boolean
                                allowedMergeMethods:
                                  description: How a pull request may be merged.
                                  type: array
                                  items:
                                    type: string
                                    enum: [merge, squash, rebase]
                                  maxItems: 3
                                requiredReviewers:
                                  description: Teams that must approve changes to some files.
                                  type: array
                                  items:
                                    type: object
                                    required: [reviewer, filePatterns, minimumApprovals]
                                    properties:
                                      reviewer:
                                        description: The team.
                                        type: array
                                        items:
                                          type: object
                                          x-kubernetes-validations:
                                            - rule: has(self.id) || has(self.idRef) || has(self.idSelector)
                                              message: id is required; set it, idRef or idSelector
                                          required: [type]
                                          properties:
                                            id:
                                              description: The team's numeric ID.
                                              type: integer
                                              format: int64
                                              minimum: 1
                                            idRef:
                                              description: Names the Team that gives `id`.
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
                                            idSelector:
                                              description: Selects the Team that gives `id`.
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
                                            type:
                                              description: Always `Team`.
                                              type: string
                                              enum: [Team]
                                        maxItems: 1
                                      filePatterns:
                                        description: Patterns for the files.
                                        type: array
                                        items:
                                          type: string
                                          maxLength: 255
                                      minimumApprovals:
                                        description: How many of its members must approve.
                                        type: integer
                                        format: int32
                                        minimum: 0
                                        maximum: 10
                                  maxItems: 15
                            maxItems: 1
                          requiredStatusChecks:
                            description: Requires checks to pass.
                            type: array
                            items:
                              type: object
                              required: [requiredCheck]
                              properties:
                                requiredCheck:
                                  description: The checks.
                                  type: array
                                  items:
                                    type: object
                                    required: [context]
                                    properties:
                                      context:
                                        description: The check's name.
                                        type: string
                                        maxLength: 255
                                      integrationId:
                                        description: The ID of the app that must report it. 0 means any.
                                        type: integer
                                        format: int64
                                        minimum: 0
                                strictRequiredStatusChecksPolicy:
                                  description: Whether a branch must be up to date with its base.
                                  type: boolean
                                doNotEnforceOnCreate:
                                  description: Whether a ref can be created without the checks.
                                  type: boolean
                            maxItems: 1
                          requiredCodeScanning:
                            description: Requires code scanning results.
                            type: array
                            items:
                              type: object
                              required: [requiredCodeScanningTool]
                              properties:
                                requiredCodeScanningTool:
                                  description: The scanners.
                                  type: array
                                  items:
                                    type: object
                                    required: [tool, alertsThreshold, securityAlertsThreshold]
                                    properties:
                                      tool:
                                        description: The scanner's name.
                                        type: string
                                        maxLength: 255
                                      alertsThreshold:
                                        description: Which alerts block.
                                        type: string
                                        enum: [none, errors, errors_and_warnings, all]
                                      securityAlertsThreshold:
                                        description: Which security alerts block.
                                        type: string
                                        enum: [none, critical, high_or_higher, medium_or_higher, all]
                            maxItems: 1
                          branchNamePattern:
                            description: Restricts branch names. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              required: [operator, pattern]
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          tagNamePattern:
                            description: Restricts tag names. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              required: [operator, pattern]
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          commitMessagePattern:
                            description: Restricts commit messages. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              required: [operator, pattern]
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          commitAuthorEmailPattern:
                            description: Restricts authors' email addresses. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              required: [operator, pattern]
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          committerEmailPattern:
                            description: Restricts committers' email addresses. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              required: [operator, pattern]
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          updateAllowsFetchAndMerge:
                            description: With `update`, whether a fork can still pull from its upstream.
                            type: boolean
                          requiredDeployments:
                            description: Requires successful deployments.
                            type: array
                            items:
                              type: object
                              x-kubernetes-validations:
                                - rule: has(self.requiredDeploymentEnvironments) || has(self.requiredDeploymentEnvironmentsRefs) || has(self.requiredDeploymentEnvironmentsSelector)
                                  message: requiredDeploymentEnvironments is required; set it, requiredDeploymentEnvironmentsRefs or requiredDeploymentEnvironmentsSelector
                              properties:
                                requiredDeploymentEnvironments:
                                  description: The environments' names.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                                requiredDeploymentEnvironmentsRefs:
                                  description: Names the Environment objects that give `requiredDeploymentEnvironments`.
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
                                requiredDeploymentEnvironmentsSelector:
                                  description: Selects the Environment objects that give `requiredDeploymentEnvironments`.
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
                          mergeQueue:
                            description: Requires a merge queue.
                            type: array
                            items:
                              type: object
                              properties:
                                mergeMethod:
                                  description: How queued pull requests are merged.
                                  type: string
                                  enum: [MERGE, SQUASH, REBASE]
                                groupingStrategy:
                                  description: "`ALLGREEN` needs the checks to pass for each entry of a group; `HEADGREEN` only for the last."
                                  type: string
                                  enum: [ALLGREEN, HEADGREEN]
                                checkResponseTimeoutMinutes:
                                  description: How long a check has before it counts as failed.
                                  type: integer
                                  format: int32
                                  minimum: 1
                                  maximum: 360
                                maxEntriesToBuild:
                                  description: How many entries run their checks at once.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 100
                                maxEntriesToMerge:
                                  description: The largest group.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 100
                                minEntriesToMerge:
                                  description: The smallest group.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 100
                                minEntriesToMergeWaitMinutes:
                                  description: How long to wait for the smallest group to fill.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 360
                            maxItems: 1
                          filePathRestriction:
                            description: Restricts paths. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              required: [restrictedFilePaths]
                              properties:
                                restrictedFilePaths:
                                  description: Patterns for the paths.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                            maxItems: 1
                          fileExtensionRestriction:
                            description: Restricts file extensions. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              required: [restrictedFileExtensions]
                              properties:
                                restrictedFileExtensions:
                                  description: Patterns such as `*.exe`.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                            maxItems: 1
                          maxFilePathLength:
                            description: Limits a path's length. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              required: [maxFilePathLength]
                              properties:
                                maxFilePathLength:
                                  description: In characters.
                                  type: integer
                                  format: int32
                                  minimum: 1
                                  maximum: 32767
                            maxItems: 1
                          maxFileSize:
                            description: Limits a file's size. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              required: [maxFileSize]
                              properties:
                                maxFileSize:
                                  description: In megabytes.
                                  type: integer
                                  format: int32
                                  minimum: 1
                                  maximum: 100
                            maxItems: 1
                      maxItems: 1
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    repository:
                      description: The repository's name.
                      type: string
                      pattern: ^\.*[A-Za-z0-9_-][A-Za-z0-9._-]*$
                      maxLength: 100
                    repositoryRef:
                      description: Names the Repository that gives `repository`.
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
                    repositorySelector:
                      description: Selects the Repository that gives `repository`.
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
                    name:
                      description: The ruleset's name.
                      type: string
                      pattern: ^\S(.*\S)?$
                      maxLength: 255
                    target:
                      description: What the rules apply to.
                      type: string
                      enum: [branch, tag, push]
                    enforcement:
                      description: Whether the rules are in force. `evaluate` only reports, and needs an enterprise plan.
                      type: string
                      enum: [disabled, active, evaluate]
                    bypassActors:
                      description: Whom the rules do not bind.
                      type: array
                      items:
                        type: object
                        properties:
                          actorId:
                            description: The ID of the team, user, app or role. It is ignored for `OrganizationAdmin`, `EnterpriseOwner` and `DeployKey`.
                            type: integer
                            format: int64
                            minimum: 0
                          actorIdRef:
                            description: Names the Team that gives `actorId`.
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
                          actorIdSelector:
                            description: Selects the Team that gives `actorId`.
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
                          actorType:
                            description: What kind of actor it is.
                            type: string
                            enum: [RepositoryRole, Team, Integration, OrganizationAdmin, DeployKey, User, EnterpriseOwner, EnterpriseRole]
                          bypassMode:
                            description: When the actor can bypass the rules.
                            type: string
                            enum: [always, pull_request, exempt]
                    conditions:
                      description: Where the rules apply.
                      type: array
                      items:
                        type: object
                        properties:
                          refName:
                            description: The refs to cover.
                            type: array
                            items:
                              type: object
                              properties:
                                include:
                                  description: Names or patterns, of which a ref must match one. `~DEFAULT_BRANCH` and `~ALL` are also accepted.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                                exclude:
                                  description: Names or patterns that leave a ref out.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                            maxItems: 1
                      maxItems: 1
                    rules:
                      description: The rules.
                      type: array
                      items:
                        type: object
                        properties:
                          creation:
                            description: Whether only bypass actors can create a matching ref.
                            type: boolean
                          update:
                            description: Whether only bypass actors can update a matching ref.
                            type: boolean
                          deletion:
                            description: Whether only bypass actors can delete a matching ref.
                            type: boolean
                          nonFastForward:
                            description: Whether force pushes are refused.
                            type: boolean
                          requiredLinearHistory:
                            description: Whether merge commits are refused.
                            type: boolean
                          requiredSignatures:
                            description: Whether commits need a verified signature.
                            type: boolean
                          pullRequest:
                            description: Requires a pull request.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredApprovingReviewCount:
                                  description: How many approvals a merge needs.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 10
                                dismissStaleReviewsOnPush:
                                  description: Whether a new commit cancels earlier approvals.
                                  type: boolean
                                requireCodeOwnerReview:
                                  description: Whether the owners of the changed files must approve.
                                  type: boolean
                                requireLastPushApproval:
                                  description: Whether someone other than the last pusher must approve.
                                  type: boolean
                                requiredReviewThreadResolution:
                                  description: Whether review threads must be resolved.
                                  type: boolean
                                allowedMergeMethods:
                                  description: How a pull request may be merged.
                                  type: array
                                  items:
                                    type: string
                                    enum: [merge, squash, rebase]
                                  maxItems: 3
                                requiredReviewers:
                                  description: Teams that must approve changes to some files.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      reviewer:
                                        description: The team.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            id:
                                              description: The team's numeric ID.
                                              type: integer
                                              format: int64
                                              minimum: 1
                                            idRef:
                                              description: Names the Team that gives `id`.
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
                                            idSelector:
                                              description: Selects the Team that gives `id`.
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
                                            type:
                                              description: Always `Team`.
                                              type: string
                                              enum: [Team]
                                        maxItems: 1
                                      filePatterns:
                                        description: Patterns for the files.
                                        type: array
                                        items:
                                          type: string
                                          maxLength: 255
                                      minimumApprovals:
                                        description: How many of its members must approve.
                                        type: integer
                                        format: int32
                                        minimum: 0
                                        maximum: 10
                                  maxItems: 15
                            maxItems: 1
                          requiredStatusChecks:
                            description: Requires checks to pass.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredCheck:
                                  description: The checks.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      context:
                                        description: The check's name.
                                        type: string
                                        maxLength: 255
                                      integrationId:
                                        description: The ID of the app that must report it. 0 means any.
                                        type: integer
                                        format: int64
                                        minimum: 0
                                strictRequiredStatusChecksPolicy:
                                  description: Whether a branch must be up to date with its base.
                                  type: boolean
                                doNotEnforceOnCreate:
                                  description: Whether a ref can be created without the checks.
                                  type: boolean
                            maxItems: 1
                          requiredCodeScanning:
                            description: Requires code scanning results.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredCodeScanningTool:
                                  description: The scanners.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      tool:
                                        description: The scanner's name.
                                        type: string
                                        maxLength: 255
                                      alertsThreshold:
                                        description: Which alerts block.
                                        type: string
                                        enum: [none, errors, errors_and_warnings, all]
                                      securityAlertsThreshold:
                                        description: Which security alerts block.
                                        type: string
                                        enum: [none, critical, high_or_higher, medium_or_higher, all]
                            maxItems: 1
                          branchNamePattern:
                            description: Restricts branch names. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          tagNamePattern:
                            description: Restricts tag names. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          commitMessagePattern:
                            description: Restricts commit messages. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          commitAuthorEmailPattern:
                            description: Restricts authors' email addresses. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          committerEmailPattern:
                            description: Restricts committers' email addresses. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                  enum: [starts_with, ends_with, contains, regex]
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                  maxLength: 1024
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                                  maxLength: 255
                            maxItems: 1
                          updateAllowsFetchAndMerge:
                            description: With `update`, whether a fork can still pull from its upstream.
                            type: boolean
                          requiredDeployments:
                            description: Requires successful deployments.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredDeploymentEnvironments:
                                  description: The environments' names.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                                requiredDeploymentEnvironmentsRefs:
                                  description: Names the Environment objects that give `requiredDeploymentEnvironments`.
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
                                requiredDeploymentEnvironmentsSelector:
                                  description: Selects the Environment objects that give `requiredDeploymentEnvironments`.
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
                          mergeQueue:
                            description: Requires a merge queue.
                            type: array
                            items:
                              type: object
                              properties:
                                mergeMethod:
                                  description: How queued pull requests are merged.
                                  type: string
                                  enum: [MERGE, SQUASH, REBASE]
                                groupingStrategy:
                                  description: "`ALLGREEN` needs the checks to pass for each entry of a group; `HEADGREEN` only for the last."
                                  type: string
                                  enum: [ALLGREEN, HEADGREEN]
                                checkResponseTimeoutMinutes:
                                  description: How long a check has before it counts as failed.
                                  type: integer
                                  format: int32
                                  minimum: 1
                                  maximum: 360
                                maxEntriesToBuild:
                                  description: How many entries run their checks at once.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 100
                                maxEntriesToMerge:
                                  description: The largest group.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 100
                                minEntriesToMerge:
                                  description: The smallest group.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 100
                                minEntriesToMergeWaitMinutes:
                                  description: How long to wait for the smallest group to fill.
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 360
                            maxItems: 1
                          filePathRestriction:
                            description: Restricts paths. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              properties:
                                restrictedFilePaths:
                                  description: Patterns for the paths.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                            maxItems: 1
                          fileExtensionRestriction:
                            description: Restricts file extensions. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              properties:
                                restrictedFileExtensions:
                                  description: Patterns such as `*.exe`.
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 255
                            maxItems: 1
                          maxFilePathLength:
                            description: Limits a path's length. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              properties:
                                maxFilePathLength:
                                  description: In characters.
                                  type: integer
                                  format: int32
                                  minimum: 1
                                  maximum: 32767
                            maxItems: 1
                          maxFileSize:
                            description: Limits a file's size. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              properties:
                                maxFileSize:
                                  description: In megabytes.
                                  type: integer
                                  format: int32
                                  minimum: 1
                                  maximum: 100
                            maxItems: 1
                      maxItems: 1
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.repository) || has(self.forProvider.repositoryRef) || has(self.forProvider.repositorySelector) || has(self.initProvider) && (has(self.initProvider.repository) || has(self.initProvider.repositoryRef) || has(self.initProvider.repositorySelector))"
                  message: spec.forProvider.repository is required; set it, repositoryRef or repositorySelector
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.name) || has(self.initProvider) && (has(self.initProvider.name))"
                  message: spec.forProvider.name is required
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.target) || has(self.initProvider) && (has(self.initProvider.target))"
                  message: spec.forProvider.target is required
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.enforcement) || has(self.initProvider) && (has(self.initProvider.enforcement))"
                  message: spec.forProvider.enforcement is required
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.rules) || has(self.initProvider) && (has(self.initProvider.rules))"
                  message: spec.forProvider.rules is required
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
                    repository:
                      description: The repository's name.
                      type: string
                    name:
                      description: The ruleset's name.
                      type: string
                    target:
                      description: What the rules apply to.
                      type: string
                    enforcement:
                      description: Whether the rules are in force. `evaluate` only reports, and needs an enterprise plan.
                      type: string
                    bypassActors:
                      description: Whom the rules do not bind.
                      type: array
                      items:
                        type: object
                        properties:
                          actorId:
                            description: The ID of the team, user, app or role. It is ignored for `OrganizationAdmin`, `EnterpriseOwner` and `DeployKey`.
                            type: integer
                            format: int64
                          actorType:
                            description: What kind of actor it is.
                            type: string
                          bypassMode:
                            description: When the actor can bypass the rules.
                            type: string
                    conditions:
                      description: Where the rules apply.
                      type: array
                      items:
                        type: object
                        properties:
                          refName:
                            description: The refs to cover.
                            type: array
                            items:
                              type: object
                              properties:
                                include:
                                  description: Names or patterns, of which a ref must match one. `~DEFAULT_BRANCH` and `~ALL` are also accepted.
                                  type: array
                                  items:
                                    type: string
                                exclude:
                                  description: Names or patterns that leave a ref out.
                                  type: array
                                  items:
                                    type: string
                    rules:
                      description: The rules.
                      type: array
                      items:
                        type: object
                        properties:
                          creation:
                            description: Whether only bypass actors can create a matching ref.
                            type: boolean
                          update:
                            description: Whether only bypass actors can update a matching ref.
                            type: boolean
                          deletion:
                            description: Whether only bypass actors can delete a matching ref.
                            type: boolean
                          nonFastForward:
                            description: Whether force pushes are refused.
                            type: boolean
                          requiredLinearHistory:
                            description: Whether merge commits are refused.
                            type: boolean
                          requiredSignatures:
                            description: Whether commits need a verified signature.
                            type: boolean
                          pullRequest:
                            description: Requires a pull request.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredApprovingReviewCount:
                                  description: How many approvals a merge needs.
                                  type: integer
                                  format: int32
                                dismissStaleReviewsOnPush:
                                  description: Whether a new commit cancels earlier approvals.
                                  type: boolean
                                requireCodeOwnerReview:
                                  description: Whether the owners of the changed files must approve.
                                  type: boolean
                                requireLastPushApproval:
                                  description: Whether someone other than the last pusher must approve.
                                  type: boolean
                                requiredReviewThreadResolution:
                                  description: Whether review threads must be resolved.
                                  type: boolean
                                allowedMergeMethods:
                                  description: How a pull request may be merged.
                                  type: array
                                  items:
                                    type: string
                                requiredReviewers:
                                  description: Teams that must approve changes to some files.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      reviewer:
                                        description: The team.
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            id:
                                              description: The team's numeric ID.
                                              type: integer
                                              format: int64
                                            type:
                                              description: Always `Team`.
                                              type: string
                                      filePatterns:
                                        description: Patterns for the files.
                                        type: array
                                        items:
                                          type: string
                                      minimumApprovals:
                                        description: How many of its members must approve.
                                        type: integer
                                        format: int32
                          requiredStatusChecks:
                            description: Requires checks to pass.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredCheck:
                                  description: The checks.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      context:
                                        description: The check's name.
                                        type: string
                                      integrationId:
                                        description: The ID of the app that must report it. 0 means any.
                                        type: integer
                                        format: int64
                                strictRequiredStatusChecksPolicy:
                                  description: Whether a branch must be up to date with its base.
                                  type: boolean
                                doNotEnforceOnCreate:
                                  description: Whether a ref can be created without the checks.
                                  type: boolean
                          requiredCodeScanning:
                            description: Requires code scanning results.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredCodeScanningTool:
                                  description: The scanners.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      tool:
                                        description: The scanner's name.
                                        type: string
                                      alertsThreshold:
                                        description: Which alerts block.
                                        type: string
                                      securityAlertsThreshold:
                                        description: Which security alerts block.
                                        type: string
                          branchNamePattern:
                            description: Restricts branch names. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                          tagNamePattern:
                            description: Restricts tag names. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                          commitMessagePattern:
                            description: Restricts commit messages. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                          commitAuthorEmailPattern:
                            description: Restricts authors' email addresses. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                          committerEmailPattern:
                            description: Restricts committers' email addresses. Needs an enterprise plan.
                            type: array
                            items:
                              type: object
                              properties:
                                operator:
                                  description: How the text is matched.
                                  type: string
                                pattern:
                                  description: What the text is matched with.
                                  type: string
                                negate:
                                  description: Whether a match fails the rule instead.
                                  type: boolean
                                name:
                                  description: The name that users see.
                                  type: string
                          updateAllowsFetchAndMerge:
                            description: With `update`, whether a fork can still pull from its upstream.
                            type: boolean
                          requiredDeployments:
                            description: Requires successful deployments.
                            type: array
                            items:
                              type: object
                              properties:
                                requiredDeploymentEnvironments:
                                  description: The environments' names.
                                  type: array
                                  items:
                                    type: string
                          mergeQueue:
                            description: Requires a merge queue.
                            type: array
                            items:
                              type: object
                              properties:
                                mergeMethod:
                                  description: How queued pull requests are merged.
                                  type: string
                                groupingStrategy:
                                  description: "`ALLGREEN` needs the checks to pass for each entry of a group; `HEADGREEN` only for the last."
                                  type: string
                                checkResponseTimeoutMinutes:
                                  description: How long a check has before it counts as failed.
                                  type: integer
                                  format: int32
                                maxEntriesToBuild:
                                  description: How many entries run their checks at once.
                                  type: integer
                                  format: int32
                                maxEntriesToMerge:
                                  description: The largest group.
                                  type: integer
                                  format: int32
                                minEntriesToMerge:
                                  description: The smallest group.
                                  type: integer
                                  format: int32
                                minEntriesToMergeWaitMinutes:
                                  description: How long to wait for the smallest group to fill.
                                  type: integer
                                  format: int32
                          filePathRestriction:
                            description: Restricts paths. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              properties:
                                restrictedFilePaths:
                                  description: Patterns for the paths.
                                  type: array
                                  items:
                                    type: string
                          fileExtensionRestriction:
                            description: Restricts file extensions. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              properties:
                                restrictedFileExtensions:
                                  description: Patterns such as `*.exe`.
                                  type: array
                                  items:
                                    type: string
                          maxFilePathLength:
                            description: Limits a path's length. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              properties:
                                maxFilePathLength:
                                  description: In characters.
                                  type: integer
                                  format: int32
                          maxFileSize:
                            description: Limits a file's size. Needs the target `push`.
                            type: array
                            items:
                              type: object
                              properties:
                                maxFileSize:
                                  description: In megabytes.
                                  type: integer
                                  format: int32
                    rulesetId:
                      description: The ruleset's numeric ID.
                      type: integer
                      format: int64
                    nodeId:
                      description: The ruleset's ID in the GraphQL API.
                      type: string
                    id:
                      description: The external name, as last observed.
                      type: string
