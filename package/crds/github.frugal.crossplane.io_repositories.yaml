# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: repositories.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: Repository
    listKind: RepositoryList
    plural: repositories
    singular: repository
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
        - name: VISIBILITY
          type: string
          jsonPath: .status.atProvider.visibility
          priority: 1
        - name: ARCHIVED
          type: string
          jsonPath: .status.atProvider.archived
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A repository. Deleting the object deletes the repository and all that it holds, unless `archiveOnDestroy` is set or the management policies leave out Delete.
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
                    name:
                      description: The repository's name. Changing it renames the repository.
                      type: string
                      pattern: ^\.*[A-Za-z0-9_-][A-Za-z0-9._-]*$
                      maxLength: 100
                    description:
                      description: A line that says what the repository is for.
                      type: string
                      maxLength: 350
                    homepageUrl:
                      description: The address of the project's website.
                      type: string
                      maxLength: 255
                    visibility:
                      description: Who can see the repository. `internal` needs an enterprise account. It outranks `private`. With neither, a new repository is private.
                      type: string
                      enum: [public, private, internal]
                    private:
                      description: Whether the repository is hidden from the public. Prefer `visibility`.
                      type: boolean
                    topics:
                      description: The repository's topics.
                      type: array
                      items:
                        type: string
                        pattern: ^[A-Za-z0-9][A-Za-z0-9-]*$
                        maxLength: 50
                      maxItems: 20
                    defaultBranch:
                      description: The default branch, which must already exist.
                      type: string
                      pattern: ^\S+$
                      maxLength: 255
                    archived:
                      description: Whether the repository is archived, which makes it read-only.
                      type: boolean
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
                    pages:
                      description: The GitHub Pages site. An empty list turns it off.
                      type: array
                      items:
                        type: object
                        properties:
                          buildType:
                            description: "`legacy` publishes `source`; `workflow` leaves publishing to GitHub Actions."
                            type: string
                            enum: [legacy, workflow]
                          cname:
                            description: The site's custom domain.
                            type: string
                            maxLength: 253
                          source:
                            description: What a `legacy` site publishes.
                            type: array
                            items:
                              type: object
                              required: [branch]
                              properties:
                                branch:
                                  description: The branch to publish.
                                  type: string
                                  pattern: ^\S+$
                                  maxLength: 255
                                path:
                                  description: The folder to publish.
                                  type: string
                                  enum: [/, /docs]
                            maxItems: 1
                      maxItems: 1
                    autoInit:
                      description: At creation, makes a first commit with a README.
                      type: boolean
                    gitignoreTemplate:
                      description: At creation, adds this .gitignore template, such as `Go`.
                      type: string
                      maxLength: 100
                    licenseTemplate:
                      description: At creation, adds the license with this keyword, such as `apache-2.0`.
                      type: string
                      maxLength: 100
                    template:
                      description: At creation, the template repository to copy.
                      type: array
                      items:
                        type: object
                        required: [owner]
                        x-kubernetes-validations:
                          - rule: has(self.repository) || has(self.repositoryRef) || has(self.repositorySelector)
                            message: repository is required; set it, repositoryRef or repositorySelector
                        properties:
                          owner:
                            description: The user or organisation that owns the template.
                            type: string
                            pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
                            maxLength: 100
                          repository:
                            description: The template's name.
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
                          includeAllBranches:
                            description: Copies every branch, not only the default one.
                            type: boolean
                      maxItems: 1
                    archiveOnDestroy:
                      description: Archives the repository when the object is deleted, instead of deleting it.
                      type: boolean
                    ignoreVulnerabilityAlertsDuringRead:
                      description: Leaves `vulnerabilityAlerts` unread, for a token without admin access.
                      type: boolean
                    allowForking:
                      description: Whether a private repository can be forked.
                      type: boolean
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    name:
                      description: The repository's name. Changing it renames the repository.
                      type: string
                      pattern: ^\.*[A-Za-z0-9_-][A-Za-z0-9._-]*$
                      maxLength: 100
                    description:
                      description: A line that says what the repository is for.
                      type: string
                      maxLength: 350
                    homepageUrl:
                      description: The address of the project's website.
                      type: string
                      maxLength: 255
                    visibility:
                      description: Who can see the repository. `internal` needs an enterprise account. It outranks `private`. With neither, a new repository is private.
                      type: string
                      enum: [public, private, internal]
                    private:
                      description: Whether the repository is hidden from the public. Prefer `visibility`.
                      type: boolean
                    topics:
                      description: The repository's topics.
                      type: array
                      items:
                        type: string
                        pattern: ^[A-Za-z0-9][A-Za-z0-9-]*$
                        maxLength: 50
                      maxItems: 20
                    defaultBranch:
                      description: The default branch, which must already exist.
                      type: string
                      pattern: ^\S+$
                      maxLength: 255
                    archived:
                      description: Whether the repository is archived, which makes it read-only.
                      type: boolean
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
                    pages:
                      description: The GitHub Pages site. An empty list turns it off.
                      type: array
                      items:
                        type: object
                        properties:
                          buildType:
                            description: "`legacy` publishes `source`; `workflow` leaves publishing to GitHub Actions."
                            type: string
                            enum: [legacy, workflow]
                          cname:
                            description: The site's custom domain.
                            type: string
                            maxLength: 253
                          source:
                            description: What a `legacy` site publishes.
                            type: array
                            items:
                              type: object
                              properties:
                                branch:
                                  description: The branch to publish.
                                  type: string
                                  pattern: ^\S+$
                                  maxLength: 255
                                path:
                                  description: The folder to publish.
                                  type: string
                                  enum: [/, /docs]
                            maxItems: 1
                      maxItems: 1
                    autoInit:
                      description: At creation, makes a first commit with a README.
                      type: boolean
                    gitignoreTemplate:
                      description: At creation, adds this .gitignore template, such as `Go`.
                      type: string
                      maxLength: 100
                    licenseTemplate:
                      description: At creation, adds the license with this keyword, such as `apache-2.0`.
                      type: string
                      maxLength: 100
                    template:
                      description: At creation, the template repository to copy.
                      type: array
                      items:
                        type: object
                        properties:
                          owner:
                            description: The user or organisation that owns the template.
                            type: string
                            pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
                            maxLength: 100
                          repository:
                            description: The template's name.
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
                          includeAllBranches:
                            description: Copies every branch, not only the default one.
                            type: boolean
                      maxItems: 1
                    archiveOnDestroy:
                      description: Archives the repository when the object is deleted, instead of deleting it.
                      type: boolean
                    ignoreVulnerabilityAlertsDuringRead:
                      description: Leaves `vulnerabilityAlerts` unread, for a token without admin access.
                      type: boolean
                    allowForking:
                      description: Whether a private repository can be forked.
                      type: boolean
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.name) || has(self.initProvider) && (has(self.initProvider.name))"
                  message: spec.forProvider.name is required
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
                    name:
                      description: The repository's name. Changing it renames the repository.
                      type: string
                    description:
                      description: A line that says what the repository is for.
                      type: string
                    homepageUrl:
                      description: The address of the project's website.
                      type: string
                    visibility:
                      description: Who can see the repository. `internal` needs an enterprise account. It outranks `private`. With neither, a new repository is private.
                      type: string
                    private:
                      description: Whether the repository is hidden from the public. Prefer `visibility`.
                      type: boolean
                    topics:
                      description: The repository's topics.
                      type: array
                      items:
                        type: string
                    defaultBranch:
                      description: The default branch, which must already exist.
                      type: string
                    archived:
                      description: Whether the repository is archived, which makes it read-only.
                      type: boolean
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
                    mergeCommitMessage:
                      description: Where a merge commit's message comes from.
                      type: string
                    squashMergeCommitTitle:
                      description: Where a squashed commit's title comes from.
                      type: string
                    squashMergeCommitMessage:
                      description: Where a squashed commit's message comes from.
                      type: string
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
                          secretScanning:
                            description: Scanning for committed secrets.
                            type: array
                            items:
                              type: object
                              properties:
                                status:
                                  description: Whether the feature is on.
                                  type: string
                          secretScanningPushProtection:
                            description: Refusing pushes that hold a secret.
                            type: array
                            items:
                              type: object
                              properties:
                                status:
                                  description: Whether the feature is on.
                                  type: string
                          codeSecurity:
                            description: GitHub Code Security, where that is sold apart from advancedSecurity.
                            type: array
                            items:
                              type: object
                              properties:
                                status:
                                  description: Whether the feature is on.
                                  type: string
                    pages:
                      description: The GitHub Pages site. An empty list turns it off.
                      type: array
                      items:
                        type: object
                        properties:
                          buildType:
                            description: "`legacy` publishes `source`; `workflow` leaves publishing to GitHub Actions."
                            type: string
                          cname:
                            description: The site's custom domain.
                            type: string
                          source:
                            description: What a `legacy` site publishes.
                            type: array
                            items:
                              type: object
                              properties:
                                branch:
                                  description: The branch to publish.
                                  type: string
                                path:
                                  description: The folder to publish.
                                  type: string
                          htmlUrl:
                            description: The site's address.
                            type: string
                          url:
                            description: The site's own address in GitHub's API.
                            type: string
                    allowForking:
                      description: Whether a private repository can be forked.
                      type: boolean
                    repoId:
                      description: The repository's numeric ID, which a rename keeps.
                      type: integer
                      format: int64
                    nodeId:
                      description: The repository's ID in the GraphQL API.
                      type: string
                    fullName:
                      description: The owner and the name, as `owner/name`.
                      type: string
                    htmlUrl:
                      description: The repository's web page.
                      type: string
                    httpCloneUrl:
                      description: The address for cloning over HTTPS.
                      type: string
                    sshCloneUrl:
                      description: The address for cloning over SSH.
                      type: string
                    gitCloneUrl:
                      description: The address for cloning over the Git protocol.
                      type: string
                    svnUrl:
                      description: The address for Subversion clients.
                      type: string
                    id:
                      description: The external name, as last observed.
                      type: string
