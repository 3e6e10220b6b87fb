# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: organizationrepositoryroles.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: OrganizationRepositoryRole
    listKind: OrganizationRepositoryRoleList
    plural: organizationrepositoryroles
    singular: organizationrepositoryrole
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
          jsonPath: .status.atProvider.baseRole
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A custom role that teams and collaborators can have in repositories. Needs an enterprise plan.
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
                      description: The role's name.
                      type: string
                      maxLength: 255
                    description:
                      description: What it is for.
                      type: string
                      maxLength: 255
                    baseRole:
                      description: The role that it extends.
                      type: string
                      enum: [read, triage, write, maintain]
                    permissions:
                      description: What it allows besides, such as `manage_webhooks`.
                      type: array
                      items:
                        type: string
                        maxLength: 100
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    name:
                      description: The role's name.
                      type: string
                      maxLength: 255
                    description:
                      description: What it is for.
                      type: string
                      maxLength: 255
                    baseRole:
                      description: The role that it extends.
                      type: string
                      enum: [read, triage, write, maintain]
                    permissions:
                      description: What it allows besides, such as `manage_webhooks`.
                      type: array
                      items:
                        type: string
                        maxLength: 100
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.name) || has(self.initProvider) && (has(self.initProvider.name))"
                  message: spec.forProvider.name is required
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.baseRole) || has(self.initProvider) && (has(self.initProvider.baseRole))"
                  message: spec.forProvider.baseRole is required
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.permissions) || has(self.initProvider) && (has(self.initProvider.permissions))"
                  message: spec.forProvider.permissions is required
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
                      description: The role's name.
                      type: string
                    description:
                      description: What it is for.
                      type: string
                    baseRole:
                      description: The role that it extends.
                      type: string
                    permissions:
                      description: What it allows besides, such as `manage_webhooks`.
                      type: array
                      items:
                        type: string
                    roleId:
                      description: The role's numeric ID.
                      type: integer
                      format: int64
                    id:
                      description: The external name, as last observed.
                      type: string
