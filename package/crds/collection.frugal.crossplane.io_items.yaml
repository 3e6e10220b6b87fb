# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: items.collection.frugal.crossplane.io
spec:
  group: collection.frugal.crossplane.io
  names:
    kind: Item
    listKind: ItemList
    plural: items
    singular: item
    categories: [crossplane, managed, frugal, collection]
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
        - name: COLLECTION
          type: string
          jsonPath: .spec.forProvider.collection
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: One item of a collection. Kubernetes is the truth, and the API follows.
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
                    - rule: "!has(oldSelf.collection) || has(self.collection) && self.collection == oldSelf.collection"
                      message: collection cannot change once it is set; create another object instead
                    - rule: has(self.collection)
                      message: collection is required
                  properties:
                    collection:
                      description: The name of one of the ProviderConfig's collections.
                      type: string
                      maxLength: 253
                    fields:
                      description: The fields to keep as declared. Objects are compared as subsets at every depth, and lists element by element.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    sets:
                      description: JSON Pointers to lists whose order and repeats mean nothing. `*` stands for every element of a list, as in `/rules/*/ports`.
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    writeOnly:
                      description: JSON Pointers to declared fields that the API does not give back. They are sent on create, and again when their declared values change.
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    secretFields:
                      description: Write-only fields whose values come from Secrets.
                      type: array
                      items:
                        type: object
                        required: [field, secretRef]
                        properties:
                          field:
                            description: A JSON Pointer into the item.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          secretRef:
                            description: A key of a Secret in the resource's own namespace. The value never appears in the resource.
                            type: object
                            required: [name, key]
                            properties:
                              name:
                                description: The Secret's name.
                                type: string
                              key:
                                description: The key that holds the value.
                                type: string
                    connectionDetails:
                      description: Fields to publish in the Secret that `writeConnectionSecretToRef` names. They never appear in the status.
                      type: array
                      items:
                        type: object
                        required: [name, field]
                        properties:
                          name:
                            description: The key in the Secret.
                            type: string
                            pattern: ^[A-Za-z0-9._-]+$
                          field:
                            description: A JSON Pointer into the item.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          onlyOnCreate:
                            description: Only the answer to the create holds it, as with a token that is shown once.
                            type: boolean
                    show:
                      description: JSON Pointers to undeclared fields that `status.atProvider.fields` should show too.
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    parents:
                      description: What the item lies under, if the collection's paths have placeholders.
                      type: array
                      items:
                        type: object
                        required: [name]
                        properties:
                          name:
                            description: The placeholder's name.
                            type: string
                          value:
                            description: The value. `valueRef` or `valueSelector` takes it from another Item, and waits for that.
                            type: string
                            maxLength: 1024
                          valueRef:
                            description: Names the Item that gives `value`.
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
                          valueSelector:
                            description: Selects the Item that gives `value`.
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
                          from:
                            description: The other Item's field, which it must declare or show. The default is its ID.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                      maxItems: 16
                    references:
                      description: Fields that take their values from other Items.
                      type: array
                      items:
                        type: object
                        required: [field]
                        properties:
                          field:
                            description: A JSON Pointer into this item.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          value:
                            description: Is filled from `valueRef` or `valueSelector`. An ID of digits becomes a number.
                            x-kubernetes-preserve-unknown-fields: true
                          valueRef:
                            description: Names the Item that gives `value`.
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
                          valueSelector:
                            description: Selects the Item that gives `value`.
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
                          from:
                            description: The other Item's field, which it must declare or show. The default is its ID.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          asText:
                            description: Sends a number as text.
                            type: boolean
                      maxItems: 100
                    exact:
                      description: "JSON Pointers to declared objects that are the whole truth: other keys are removed."
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    nulls:
                      description: JSON Pointers to fields that must be `null`, which Kubernetes drops from `fields`.
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    onImmutableChange:
                      description: What to do when an immutable field differs. `Report`, the default, says so. `Replace` deletes the item, with all that it holds, and creates it again.
                      type: string
                      enum: [Report, Replace]
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    collection:
                      description: The name of one of the ProviderConfig's collections.
                      type: string
                      maxLength: 253
                    fields:
                      description: The fields to keep as declared. Objects are compared as subsets at every depth, and lists element by element.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    sets:
                      description: JSON Pointers to lists whose order and repeats mean nothing. `*` stands for every element of a list, as in `/rules/*/ports`.
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    writeOnly:
                      description: JSON Pointers to declared fields that the API does not give back. They are sent on create, and again when their declared values change.
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    secretFields:
                      description: Write-only fields whose values come from Secrets.
                      type: array
                      items:
                        type: object
                        properties:
                          field:
                            description: A JSON Pointer into the item.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          secretRef:
                            description: A key of a Secret in the resource's own namespace. The value never appears in the resource.
                            type: object
                            required: [name, key]
                            properties:
                              name:
                                description: The Secret's name.
                                type: string
                              key:
                                description: The key that holds the value.
                                type: string
                    connectionDetails:
                      description: Fields to publish in the Secret that `writeConnectionSecretToRef` names. They never appear in the status.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            description: The key in the Secret.
                            type: string
                            pattern: ^[A-Za-z0-9._-]+$
                          field:
                            description: A JSON Pointer into the item.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          onlyOnCreate:
                            description: Only the answer to the create holds it, as with a token that is shown once.
                            type: boolean
                    show:
                      description: JSON Pointers to undeclared fields that `status.atProvider.fields` should show too.
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    parents:
                      description: What the item lies under, if the collection's paths have placeholders.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            description: The placeholder's name.
                            type: string
                          value:
                            description: The value. `valueRef` or `valueSelector` takes it from another Item, and waits for that.
                            type: string
                            maxLength: 1024
                          valueRef:
                            description: Names the Item that gives `value`.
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
                          valueSelector:
                            description: Selects the Item that gives `value`.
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
                          from:
                            description: The other Item's field, which it must declare or show. The default is its ID.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                      maxItems: 16
                    references:
                      description: Fields that take their values from other Items.
                      type: array
                      items:
                        type: object
                        properties:
                          field:
                            description: A JSON Pointer into this item.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          value:
                            description: Is filled from `valueRef` or `valueSelector`. An ID of digits becomes a number.
                            x-kubernetes-preserve-unknown-fields: true
                          valueRef:
                            description: Names the Item that gives `value`.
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
                          valueSelector:
                            description: Selects the Item that gives `value`.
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
                          from:
                            description: The other Item's field, which it must declare or show. The default is its ID.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          asText:
                            description: Sends a number as text.
                            type: boolean
                      maxItems: 100
                    exact:
                      description: "JSON Pointers to declared objects that are the whole truth: other keys are removed."
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    nulls:
                      description: JSON Pointers to fields that must be `null`, which Kubernetes drops from `fields`.
                      type: array
                      items:
                        type: string
                        pattern: ^/([^~]|~[01])*$
                    onImmutableChange:
                      description: What to do when an immutable field differs. `Report`, the default, says so. `Replace` deletes the item, with all that it holds, and creates it again.
                      type: string
                      enum: [Report, Replace]
              x-kubernetes-validations:
                - rule: "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.fields) || has(self.initProvider) && (has(self.initProvider.fields))"
                  message: spec.forProvider.fields is required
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
                    collection:
                      description: The name of one of the ProviderConfig's collections.
                      type: string
                    fields:
                      description: The fields to keep as declared. Objects are compared as subsets at every depth, and lists element by element.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    id:
                      description: The external name, as last observed.
                      type: string
