# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: organizationsettings.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: OrganizationSettings
    listKind: OrganizationSettingsList
    plural: organizationsettings
    singular: organizationsettings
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
        - name: BASE
          type: string
          jsonPath: .status.atProvider.defaultRepositoryPermission
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: The organisation's profile, and what its members may do. Deleting it leaves them as they are.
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
                      description: The name that people see.
                      type: string
                      maxLength: 255
                    description:
                      description: The description.
                      type: string
                      maxLength: 160
                    billingEmail:
                      description: Where bills go.
                      type: string
                      maxLength: 255
                    email:
                      description: The public email address.
                      type: string
                      maxLength: 255
                    company:
                      description: The company's name.
                      type: string
                      maxLength: 255
                    blog:
                      description: The website's URL.
                      type: string
                      maxLength: 255
                    location:
                      description: The place.
                      type: string
                      maxLength: 255
                    twitterUsername:
                      description: The name on X.
                      type: string
                      maxLength: 255
                    defaultRepositoryPermission:
                      description: The role that every member has in every repository.
                      type: string
                      enum: [none, read, write, admin]
                    hasOrganizationProjects:
                      description: Whether the organisation can have projects.
                      type: boolean
                    hasRepositoryProjects:
                      description: Whether its repositories can.
                      type: boolean
                    membersCanCreateRepositories:
                      description: Whether members may create repositories.
                      type: boolean
                    membersCanCreatePublicRepositories:
                      description: Whether those may be public.
                      type: boolean
                    membersCanCreatePrivateRepositories:
                      description: Whether those may be private.
                      type: boolean
                    membersCanCreateInternalRepositories:
                      description: Whether those may be internal. Needs an enterprise plan.
                      type: boolean
                    membersCanCreatePages:
                      description: Whether members may publish Pages sites.
                      type: boolean
                    membersCanCreatePublicPages:
                      description: Whether those may be public.
                      type: boolean
                    membersCanCreatePrivatePages:
                      description: Whether those may be private.
                      type: boolean
                    membersCanForkPrivateRepositories:
                      description: Whether members may fork private repositories.
                      type: boolean
                    webCommitSignoffRequired:
                      description: Whether commits made on the website must be signed off.
                      type: boolean
                    deployKeysEnabledForRepositories:
                      description: Whether repositories may have deploy keys.
                      type: boolean
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    name:
                      description: The name that people see.
                      type: string
                      maxLength: 255
                    description:
                      description: The description.
                      type: string
                      maxLength: 160
                    billingEmail:
                      description: Where bills go.
                      type: string
                      maxLength: 255
                    email:
                      description: The public email address.
                      type: string
                      maxLength: 255
                    company:
                      description: The company's name.
                      type: string
                      maxLength: 255
                    blog:
                      description: The website's URL.
                      type: string
                      maxLength: 255
                    location:
                      description: The place.
                      type: string
                      maxLength: 255
                    twitterUsername:
                      description: The name on X.
                      type: string
                      maxLength: 255
                    defaultRepositoryPermission:
                      description: The role that every member has in every repository.
                      type: string
                      enum: [none, read, write, admin]
                    hasOrganizationProjects:
                      description: Whether the organisation can have projects.
                      type: boolean
                    hasRepositoryProjects:
                      description: Whether its repositories can.
                      type: boolean
                    membersCanCreateRepositories:
                      description: Whether members may create repositories.
                      type: boolean
                    membersCanCreatePublicRepositories:
                      description: Whether those may be public.
                      type: boolean
                    membersCanCreatePrivateRepositories:
                      description: Whether those may be private.
                      type: boolean
                    membersCanCreateInternalRepositories:
                      description: Whether those may be internal. Needs an enterprise plan.
                      type: boolean
                    membersCanCreatePages:
                      description: Whether members may publish Pages sites.
                      type: boolean
                    membersCanCreatePublicPages:
                      description: Whether those may be public.
                      type: boolean
                    membersCanCreatePrivatePages:
                      description: Whether those may be private.
                      type: boolean
                    membersCanForkPrivateRepositories:
                      description: Whether members may fork private repositories.
                      type: boolean
                    webCommitSignoffRequired:
                      description: Whether commits made on the website must be signed off.
                      type: boolean
                    deployKeysEnabledForRepositories:
                      description: Whether repositories may have deploy keys.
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
                    name:
                      description: The name that people see.
                      type: string
                    description:
                      description: The description.
                      type: string
                    billingEmail:
                      description: Where bills go.
                      type: string
                    email:
                      description: The public email address.
                      type: string
                    company:
                      description: The company's name.
                      type: string
                    blog:
                      description: The website's URL.
                      type: string
                    location:
                      description: The place.
                      type: string
                    twitterUsername:
                      description: The name on X.
                      type: string
                    defaultRepositoryPermission:
                      description: The role that every member has in every repository.
                      type: string
                    hasOrganizationProjects:
                      description: Whether the organisation can have projects.
                      type: boolean
                    hasRepositoryProjects:
                      description: Whether its repositories can.
                      type: boolean
                    membersCanCreateRepositories:
                      description: Whether members may create repositories.
                      type: boolean
                    membersCanCreatePublicRepositories:
                      description: Whether those may be public.
                      type: boolean
                    membersCanCreatePrivateRepositories:
                      description: Whether those may be private.
                      type: boolean
                    membersCanCreateInternalRepositories:
                      description: Whether those may be internal. Needs an enterprise plan.
                      type: boolean
                    membersCanCreatePages:
                      description: Whether members may publish Pages sites.
                      type: boolean
                    membersCanCreatePublicPages:
                      description: Whether those may be public.
                      type: boolean
                    membersCanCreatePrivatePages:
                      description: Whether those may be private.
                      type: boolean
                    membersCanForkPrivateRepositories:
                      description: Whether members may fork private repositories.
                      type: boolean
                    webCommitSignoffRequired:
                      description: Whether commits made on the website must be signed off.
                      type: boolean
                    deployKeysEnabledForRepositories:
                      description: Whether repositories may have deploy keys.
                      type: boolean
                    nodeId:
                      description: The organisation's ID in the GraphQL API.
                      type: string
                    id:
                      description: The external name, as last observed.
                      type: string
