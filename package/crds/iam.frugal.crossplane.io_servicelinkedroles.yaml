# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicelinkedroles.iam.frugal.crossplane.io
spec:
  group: iam.frugal.crossplane.io
  names:
    kind: ServiceLinkedRole
    listKind: ServiceLinkedRoleList
    plural: servicelinkedroles
    singular: servicelinkedrole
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
        - name: SERVICE
          type: string
          jsonPath: .spec.forProvider.awsServiceName
          priority: 1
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
          description: A role that an AWS service defines and uses. The service may refuse its deletion while it is in use.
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
                    - rule: "!has(oldSelf.awsServiceName) || has(self.awsServiceName) && self.awsServiceName == oldSelf.awsServiceName"
                      message: awsServiceName cannot change once it is set; create another object instead
                    - rule: "!has(oldSelf.customSuffix) || has(self.customSuffix) && self.customSuffix == oldSelf.customSuffix"
                      message: customSuffix cannot change once it is set; create another object instead
                  properties:
                    awsServiceName:
                      description: The service, such as `autoscaling.amazonaws.com`.
                      type: string
                      pattern: ^[a-z0-9][a-z0-9.-]*$
                      maxLength: 128
                    customSuffix:
                      description: Ends the role's name, for a service that can have several.
                      type: string
                      pattern: ^[\w+=,.@-]*$
                      maxLength: 64
                    description:
                      description: What the role is for.
                      type: string
                      maxLength: 1000
                    tags:
                      description: All of the role's tags, besides the ownership tags.
                      type: object
                      additionalProperties:
                        type: string
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    awsServiceName:
                      description: The service, such as `autoscaling.amazonaws.com`.
                      type: string
                      pattern: ^[a-z0-9][a-z0-9.-]*$
                      maxLength: 128
                    customSuffix:
                      description: Ends the role's name, for a service that can have several.
                      type: string
                      pattern: ^[\w+=,.@-]*$
                      maxLength: 64
                    description:
                      description: What the role is for.
                      type: string
                      maxLength: 1000
                    tags:
                      description: All of the role's tags, besides the ownership tags.
                      type: object
                      additionalProperties:
                        type: string
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.awsServiceName) || has(self.initProvider) && (has(self.initProvider.awsServiceName))"
                  message: spec.forProvider.awsServiceName is required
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
                    awsServiceName:
                      description: The service, such as `autoscaling.amazonaws.com`.
                      type: string
                    customSuffix:
                      description: Ends the role's name, for a service that can have several.
                      type: string
                    description:
                      description: What the role is for.
                      type: string
                    tags:
                      description: All of the role's tags, besides the ownership tags.
                      type: object
                      additionalProperties:
                        type: string
                    arn:
                      description: The role's ARN.
                      type: string
                    uniqueId:
                      description: IAM's ID for the role.
                      type: string
                    createDate:
                      description: When the role was made.
                      type: string
                    name:
                      description: The role's name, which AWS chooses.
                      type: string
                    path:
                      description: The role's path.
                      type: string
                    tagsAll:
                      description: Every tag, with the ownership tags.
                      type: object
                      additionalProperties:
                        type: string
                    id:
                      description: The external name, as last observed.
                      type: string
