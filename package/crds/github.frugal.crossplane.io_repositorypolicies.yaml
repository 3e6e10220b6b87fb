# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: repositorypolicies.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: RepositoryPolicy
    listKind: RepositoryPolicyList
    plural: repositorypolicies
    singular: repositorypolicy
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
        - name: ACTION
          type: string
          jsonPath: .spec.forProvider.action
        - name: MATCHED
          type: string
          jsonPath: .status.atProvider.matched
        - name: DIFFERING
          type: string
          jsonPath: .status.atProvider.differing
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: Settings for every repository that matches, whether or not it has an object.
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
                    match:
                      description: An RE2 expression that the whole name must match, in any case. The default matches all.
                      type: string
                      maxLength: 4096
                    topics:
                      description: Only repositories that have one of these topics.
                      type: array
                      items:
                        type: string
                      maxItems: 100
                    properties:
                      description: Only repositories whose custom properties have all of these values.
                      type: object
                      additionalProperties:
                        type: string
                    visibility:
                      description: Only repositories that have one of these visibilities.
                      type: array
                      items:
                        type: string
                        enum: [public, private, internal]
                      maxItems: 3
                    except:
                      description: The names of repositories to leave out, in any case.
                      type: array
                      items:
                        type: string
                      maxItems: 5000
                    settings:
                      description: What each repository should have. A field that someone declared in a Repository wins.
                      type: object
                      properties:
                        description:
                          description: A line that says what the repository is for.
                          type: string
                          maxLength: 350
                        homepageUrl:
                          description: The address of the project's website.
                          type: string
                          maxLength: 255
                        topics:
                          description: The repository's topics.
                          type: array
                          items:
                            type: string
                            pattern: ^[A-Za-z0-9][A-Za-z0-9-]*$
                            maxLength: 50
                          maxItems: 20
                        isTemplate:
                          description: Whether other repositories can be made from this one.
                          type: boolean
                        hasIssues:
                          description: Whether issues are on.
                          type: boolean
                        hasProjects:
                          description: Whether projects are on. GitHub refuses this where the organisation has turned them off.
                          type: boolean
                        hasWiki:
                          description: Whether the wiki is on.
                          type: boolean
                        hasDiscussions:
                          description: Whether discussions are on.
                          type: boolean
                        hasDownloads:
                          description: Whether downloads are on. GitHub has deprecated them.
                          type: boolean
                        allowMergeCommit:
                          description: Whether a pull request can be merged with a merge commit.
                          type: boolean
                        allowSquashMerge:
                          description: Whether a pull request can be squashed.
                          type: boolean
                        allowRebaseMerge:
                          description: Whether a pull request can be rebased onto its base.
                          type: boolean
                        allowAutoMerge:
                          description: Whether a pull request can be set to merge once its requirements are met.
                          type: boolean
                        allowUpdateBranch:
                          description: Whether GitHub offers to update a pull request that is behind its base.
                          type: boolean
                        deleteBranchOnMerge:
                          description: Whether a pull request's branch is deleted once it is merged.
                          type: boolean
                        mergeCommitTitle:
                          description: Where a merge commit's title comes from.
                          type: string
                          enum: [PR_TITLE, MERGE_MESSAGE]
                        mergeCommitMessage:
                          description: Where a merge commit's message comes from.
                          type: string
                          enum: [PR_BODY, PR_TITLE, BLANK]
                        squashMergeCommitTitle:
                          description: Where a squashed commit's title comes from.
                          type: string
                          enum: [PR_TITLE, COMMIT_OR_PR_TITLE]
                        squashMergeCommitMessage:
                          description: Where a squashed commit's message comes from.
                          type: string
                          enum: [PR_BODY, COMMIT_MESSAGES, BLANK]
                        webCommitSignoffRequired:
                          description: Whether commits made in the browser must be signed off.
                          type: boolean
                        vulnerabilityAlerts:
                          description: Whether Dependabot reports vulnerable dependencies.
                          type: boolean
                        securityAndAnalysis:
                          description: Code security features. Reading them needs admin access.
                          type: array
                          items:
                            type: object
                            properties:
                              advancedSecurity:
                                description: GitHub Advanced Security. A public repository always has it, and refuses this setting.
                                type: array
                                items:
                                  type: object
                                  required: [status]
                                  properties:
                                    status:
                                      description: Whether the feature is on.
                                      type: string
                                      enum: [enabled, disabled]
                                maxItems: 1
                              secretScanning:
                                description: Scanning for committed secrets.
                                type: array
                                items:
                                  type: object
                                  required: [status]
                                  properties:
                                    status:
                                      description: Whether the feature is on.
                                      type: string
                                      enum: [enabled, disabled]
                                maxItems: 1
                              secretScanningPushProtection:
                                description: Refusing pushes that hold a secret.
                                type: array
                                items:
                                  type: object
                                  required: [status]
                                  properties:
                                    status:
                                      description: Whether the feature is on.
                                      type: string
                                      enum: [enabled, disabled]
                                maxItems: 1
                              codeSecurity:
                                description: GitHub Code Security, where that is sold apart from advancedSecurity.
                                type: array
                                items:
                                  type: object
                                  required: [status]
                                  properties:
                                    status:
                                      description: Whether the feature is on.
                                      type: string
                                      enum: [enabled, disabled]
                                maxItems: 1
                          maxItems: 1
                        allowForking:
                          description: Whether a private repository can be forked.
                          type: boolean
                    action:
                      description: "`Report`, the default, changes nothing. `Enforce` also puts right what differs."
                      type: string
                      enum: [Report, Enforce]
                    priority:
                      description: Where policies disagree, the higher wins. The default is 0.
                      type: integer
                      format: int32
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    match:
                      description: An RE2 expression that the whole name must match, in any case. The default matches all.
                      type: string
                      maxLength: 4096
                    topics:
                      description: Only repositories that have one of these topics.
                      type: array
                      items:
                        type: string
                      maxItems: 100
                    properties:
                      description: Only repositories whose custom properties have all of these values.
                      type: object
                      additionalProperties:
                        type: string
                    visibility:
                      description: Only repositories that have one of these visibilities.
                      type: array
                      items:
                        type: string
                        enum: [public, private, internal]
                      maxItems: 3
                    except:
                      description: The names of repositories to leave out, in any case.
                      type: array
                      items:
                        type: string
                      maxItems: 5000
                    settings:
                      description: What each repository should have. A field that someone declared in a Repository wins.
                      type: object
                      properties:
                        description:
                          description: A line that says what the repository is for.
                          type: string
                          maxLength: 350
                        homepageUrl:
                          description: The address of the project's website.
                          type: string
                          maxLength: 255
                        topics:
                          description: The repository's topics.
                          type: array
                          items:
                            type: string
                            pattern: ^[A-Za-z0-9][A-Za-z0-9-]*$
                            maxLength: 50
                          maxItems: 20
                        isTemplate:
                          description: Whether other repositories can be made from this one.
                          type: boolean
                        hasIssues:
                          description: Whether issues are on.
                          type: boolean
                        hasProjects:
                          description: Whether projects are on. GitHub refuses this where the organisation has turned them off.
                          type: boolean
                        hasWiki:
                          description: Whether the wiki is on.
                          type: boolean
                        hasDiscussions:
                          description: Whether discussions are on.
                          type: boolean
                        hasDownloads:
                          description: Whether downloads are on. GitHub has deprecated them.
                          type: boolean
                        allowMergeCommit:
                          description: Whether a pull request can be merged with a merge commit.
                          type: boolean
                        allowSquashMerge:
                          description: Whether a pull request can be squashed.
                          type: boolean
                        allowRebaseMerge:
                          description: Whether a pull request can be rebased onto its base.
                          type: boolean
                        allowAutoMerge:
                          description: Whether a pull request can be set to merge once its requirements are met.
                          type: boolean
                        allowUpdateBranch:
                          description: Whether GitHub offers to update a pull request that is behind its base.
                          type: boolean
                        deleteBranchOnMerge:
                          description: Whether a pull request's branch is deleted once it is merged.
                          type: boolean
                        mergeCommitTitle:
                          description: Where a merge commit's title comes from.
                          type: string
                          enum: [PR_TITLE, MERGE_MESSAGE]
                        mergeCommitMessage:
                          description: Where a merge commit's message comes from.
                          type: string
                          enum: [PR_BODY, PR_TITLE, BLANK]
                        squashMergeCommitTitle:
                          description: Where a squashed commit's title comes from.
                          type: string
                          enum: [PR_TITLE, COMMIT_OR_PR_TITLE]
                        squashMergeCommitMessage:
                          description: Where a squashed commit's message comes from.
                          type: string
                          enum: [PR_BODY, COMMIT_MESSAGES, BLANK]
                        webCommitSignoffRequired:
                          description: Whether commits made in the browser must be signed off.
                          type: boolean
                        vulnerabilityAlerts:
                          description: Whether Dependabot reports vulnerable dependencies.
                          type: boolean
                        securityAndAnalysis:
                          description: Code security features. Reading them needs admin access.
                          type: array
                          items:
                            type: object
                            properties:
                              advancedSecurity:
                                description: GitHub Advanced Security. A public repository always has it, and refuses this setting.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    status:
                                      description: Whether the feature is on.
                                      type: string
                                      enum: [enabled, disabled]
                                maxItems: 1
                              secretScanning:
                                description: Scanning for committed secrets.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    status:
                                      description: Whether the feature is on.
                                      type: string
                                      enum: [enabled, disabled]
                                maxItems: 1
                              secretScanningPushProtection:
                                description: Refusing pushes that hold a secret.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    status:
                                      description: Whether the feature is on.
                                      type: string
                                      enum: [enabled, disabled]
                                maxItems: 1
                              codeSecurity:
                                description: GitHub Code Security, where that is sold apart from advancedSecurity.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    status:
                                      description: Whether the feature is on.
                                      type: string
                                      enum: [enabled, disabled]
                                maxItems: 1
                          maxItems: 1
                        allowForking:
                          description: Whether a private repository can be forked.
                          type: boolean
                    action:
                      description: "`Report`, the default, changes nothing. `Enforce` also puts right what differs."
                      type: string
                      enum: [Report, Enforce]
                    priority:
                      description: Where policies disagree, the higher wins. The default is 0.
                      type: integer
                      format: int32
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.settings) || has(self.initProvider) && (has(self.initProvider.settings))"
                  message: spec.forProvider.settings is required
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
                    matched:
                      description: How many repositories it applies to. Archived ones do not count.
                      type: integer
                      format: int32
                    differing:
                      description: How many of those differ from it.
                      type: integer
                      format: int32
                    found:
                      description: The first 100 of them.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            description: The repository's name.
                            type: string
                          fields:
                            description: The settings that differ from the policy.
                            type: array
                            items:
                              type: string
                          note:
                            description: Why they stay as they are.
                            type: string
                    excepted:
                      description: How many differ only because an object or a higher policy decides.
                      type: integer
                      format: int32
                    exceptions:
                      description: The first 100 with such a setting.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            description: The repository's name.
                            type: string
                          fields:
                            description: The settings that differ from the policy.
                            type: array
                            items:
                              type: string
                          note:
                            description: Why they stay as they are.
                            type: string
                    id:
                      description: The external name, as last observed.
                      type: string
