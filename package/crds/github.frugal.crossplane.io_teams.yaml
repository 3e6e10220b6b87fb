# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: teams.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: Team
    listKind: TeamList
    plural: teams
    singular: team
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
        - name: PRIVACY
          type: string
          jsonPath: .status.atProvider.privacy
          priority: 1
        - name: SLUG
          type: string
          jsonPath: .status.atProvider.slug
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A team of the organisation. One that has child teams is not deleted, since GitHub would delete them too.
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
                    - rule: "!has(self.privacy) || self.privacy != 'secret' || !(has(self.parentTeamId) && self.parentTeamId != '' || has(self.parentTeamIdRef) || has(self.parentTeamIdSelector))"
                      message: a team with a parent cannot be secret; set privacy to closed
                  properties:
                    name:
                      description: The team's name. Changing it renames the team, and changes its slug.
                      type: string
                      pattern: ^\S(.*\S)?$
                      maxLength: 255
                    description:
                      description: What the team is for.
                      type: string
                      maxLength: 1000
                    privacy:
                      description: "`secret` shows the team only to its members and the organisation's owners; `closed` shows it to the whole organisation. A team with a parent or a child must be `closed`."
                      type: string
                      enum: [secret, closed]
                    parentTeamId:
                      description: The parent team's numeric ID or slug. An empty string means no parent.
                      type: string
                      pattern: ^([^\s/.][^\s/]*)?$
                      maxLength: 255
                    parentTeamIdRef:
                      description: Names the Team that gives `parentTeamId`.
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
                    parentTeamIdSelector:
                      description: Selects the Team that gives `parentTeamId`.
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
                    ldapDn:
                      description: The distinguished name of the LDAP group that gives the team its members. GitHub Enterprise Server only.
                      type: string
                      maxLength: 1024
                    createDefaultMaintainer:
                      description: Keeps the user who creates the team as its maintainer. Otherwise that user is removed.
                      type: boolean
                    parentTeamReadId:
                      description: Has no effect. Manifests written for provider-upjet-github can hold it.
                      type: string
                    parentTeamReadSlug:
                      description: Has no effect. Manifests written for provider-upjet-github can hold it.
                      type: string
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    name:
                      description: The team's name. Changing it renames the team, and changes its slug.
                      type: string
                      pattern: ^\S(.*\S)?$
                      maxLength: 255
                    description:
                      description: What the team is for.
                      type: string
                      maxLength: 1000
                    privacy:
                      description: "`secret` shows the team only to its members and the organisation's owners; `closed` shows it to the whole organisation. A team with a parent or a child must be `closed`."
                      type: string
                      enum: [secret, closed]
                    parentTeamId:
                      description: The parent team's numeric ID or slug. An empty string means no parent.
                      type: string
                      pattern: ^([^\s/.][^\s/]*)?$
                      maxLength: 255
                    parentTeamIdRef:
                      description: Names the Team that gives `parentTeamId`.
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
                    parentTeamIdSelector:
                      description: Selects the Team that gives `parentTeamId`.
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
                    ldapDn:
                      description: The distinguished name of the LDAP group that gives the team its members. GitHub Enterprise Server only.
                      type: string
                      maxLength: 1024
                    createDefaultMaintainer:
                      description: Keeps the user who creates the team as its maintainer. Otherwise that user is removed.
                      type: boolean
                    parentTeamReadId:
                      description: Has no effect. Manifests written for provider-upjet-github can hold it.
                      type: string
                    parentTeamReadSlug:
                      description: Has no effect. Manifests written for provider-upjet-github can hold it.
                      type: string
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
                      description: The team's name. Changing it renames the team, and changes its slug.
                      type: string
                    description:
                      description: What the team is for.
                      type: string
                    privacy:
                      description: "`secret` shows the team only to its members and the organisation's owners; `closed` shows it to the whole organisation. A team with a parent or a child must be `closed`."
                      type: string
                    parentTeamId:
                      description: The parent team's numeric ID or slug. An empty string means no parent.
                      type: string
                    ldapDn:
                      description: The distinguished name of the LDAP group that gives the team its members. GitHub Enterprise Server only.
                      type: string
                    slug:
                      description: The team's name as it appears in URLs and mentions.
                      type: string
                    nodeId:
                      description: The team's ID in the GraphQL API.
                      type: string
                    id:
                      description: The external name, as last observed.
                      type: string
