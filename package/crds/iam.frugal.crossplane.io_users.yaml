# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: users.iam.frugal.crossplane.io
spec:
  group: iam.frugal.crossplane.io
  names:
    kind: User
    listKind: UserList
    plural: users
    singular: user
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
        - name: ARN
          type: string
          jsonPath: .status.atProvider.arn
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: An IAM user. It has no password or access key until someone gives it one.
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
                    path:
                      description: The user's path. The default is `/`.
                      type: string
                      pattern: ^/([!-~]+/)?$
                      maxLength: 512
                    permissionsBoundary:
                      description: The ARN of the permissions boundary. An empty string removes it.
                      type: string
                    tags:
                      description: All of the user's tags, besides the ownership tags.
                      type: object
                      additionalProperties:
                        type: string
                    forceDestroy:
                      description: When the user is deleted, first removes its policies, groups, password, keys and devices.
                      type: boolean
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    path:
                      description: The user's path. The default is `/`.
                      type: string
                      pattern: ^/([!-~]+/)?$
                      maxLength: 512
                    permissionsBoundary:
                      description: The ARN of the permissions boundary. An empty string removes it.
                      type: string
                    tags:
                      description: All of the user's tags, besides the ownership tags.
                      type: object
                      additionalProperties:
                        type: string
                    forceDestroy:
                      description: When the user is deleted, first removes its policies, groups, password, keys and devices.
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
                    path:
                      description: The user's path. The default is `/`.
                      type: string
                    permissionsBoundary:
                      description: The ARN of the permissions boundary. An empty string removes it.
                      type: string
                    tags:
                      description: All of the user's tags, besides the ownership tags.
                      type: object
                      additionalProperties:
                        type: string
                    arn:
                      description: The user's ARN.
                      type: string
                    uniqueId:
                      description: IAM's ID for the user.
                      type: string
                    tagsAll:
                      description: Every tag, with the ownership tags.
                      type: object
                      additionalProperties:
                        type: string
                    id:
                      description: The external name, as last observed.
                      type: string
