# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: inventories.iam.frugal.crossplane.io
spec:
  group: iam.frugal.crossplane.io
  names:
    kind: Inventory
    listKind: InventoryList
    plural: inventories
    singular: inventory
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
        - name: ACTION
          type: string
          jsonPath: .spec.forProvider.action
        - name: UNDECLARED
          type: string
          jsonPath: .status.atProvider.undeclared
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: Reports what exists in an account and is not declared. It can remove undeclared access.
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
                    kinds:
                      description: The kinds to look for. The default is those that give access, or Item.
                      type: array
                      items:
                        type: string
                      maxItems: 100
                    match:
                      description: Only what has, or is inside something that has, a name that this RE2 expression matches whole. Case is ignored.
                      type: string
                      maxLength: 4096
                    except:
                      description: Resources that are neither reported nor removed.
                      type: array
                      items:
                        type: object
                        required: [kind, externalName]
                        properties:
                          kind:
                            description: Its kind.
                            type: string
                          externalName:
                            description: Its external name, as `status.atProvider.found` shows it. Case is ignored.
                            type: string
                      maxItems: 5000
                    action:
                      description: "`Report`, the default, changes nothing. `Remove` also takes undeclared access away."
                      type: string
                      enum: [Report, Remove]
                    removeAfter:
                      description: For how long access must have been undeclared before it is removed. The default is `10m`.
                      type: string
                      pattern: ^(([0-9]+([.][0-9]+)?)(ms|s|m|h))+$
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    kinds:
                      description: The kinds to look for. The default is those that give access, or Item.
                      type: array
                      items:
                        type: string
                      maxItems: 100
                    match:
                      description: Only what has, or is inside something that has, a name that this RE2 expression matches whole. Case is ignored.
                      type: string
                      maxLength: 4096
                    except:
                      description: Resources that are neither reported nor removed.
                      type: array
                      items:
                        type: object
                        properties:
                          kind:
                            description: Its kind.
                            type: string
                          externalName:
                            description: Its external name, as `status.atProvider.found` shows it. Case is ignored.
                            type: string
                      maxItems: 5000
                    action:
                      description: "`Report`, the default, changes nothing. `Remove` also takes undeclared access away."
                      type: string
                      enum: [Report, Remove]
                    removeAfter:
                      description: For how long access must have been undeclared before it is removed. The default is `10m`.
                      type: string
                      pattern: ^(([0-9]+([.][0-9]+)?)(ms|s|m|h))+$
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
                    undeclared:
                      description: How many resources nobody has declared.
                      type: integer
                      format: int32
                    found:
                      description: The first 100 of them.
                      type: array
                      items:
                        type: object
                        properties:
                          kind:
                            description: Its kind.
                            type: string
                          externalName:
                            description: Its external name.
                            type: string
                          note:
                            description: Why it is not being removed, or which object declares it.
                            type: string
                          within:
                            description: The names of what holds it, joined by slashes.
                            type: string
                    declaredElsewhere:
                      description: How many are declared only by the objects of other configs. They are never removed.
                      type: integer
                      format: int32
                    elsewhere:
                      description: The first 100 of those.
                      type: array
                      items:
                        type: object
                        properties:
                          kind:
                            description: Its kind.
                            type: string
                          externalName:
                            description: Its external name.
                            type: string
                          note:
                            description: Why it is not being removed, or which object declares it.
                            type: string
                          within:
                            description: The names of what holds it, joined by slashes.
                            type: string
                    armed:
                      description: "Set once nothing was undeclared, or someone approved what was. It is a digest of what that holds for: this object, its scope, the account and the credential's owner."
                      type: string
                    id:
                      description: The external name, as last observed.
                      type: string
