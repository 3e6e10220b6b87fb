# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: mirrors.collection.frugal.crossplane.io
spec:
  group: collection.frugal.crossplane.io
  names:
    kind: Mirror
    listKind: MirrorList
    plural: mirrors
    singular: mirror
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
        - name: DESIRED
          type: string
          jsonPath: .status.atProvider.desired
          priority: 1
        - name: AVAILABLE
          type: string
          jsonPath: .status.atProvider.ready
          priority: 1
        - name: SUCCEEDED
          type: string
          jsonPath: .status.atProvider.succeeded
          priority: 1
        - name: FAILED
          type: string
          jsonPath: .status.atProvider.failed
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: Keeps Kubernetes objects, its children, for each item of a list. The list is the truth, and Kubernetes follows.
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
                    - rule: "[has(self.collection), has(self.items), has(self.from)].exists_one(set, set)"
                      message: set either collection or items, or from
                    - rule: has(self.template) != has(self.templates)
                      message: set either template or templates
                  properties:
                    collection:
                      description: The name of one of the ProviderConfig's collections.
                      type: string
                      maxLength: 253
                    items:
                      description: The list itself. The Mirror then uses no ProviderConfig.
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 10000
                    match:
                      description: Only items that pass every test get a child.
                      type: array
                      items:
                        type: object
                        required: [field, regex]
                        properties:
                          field:
                            description: A JSON Pointer into the item. An item that lacks it is an error, and keeps its children. `*` stands for any member of a list.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          regex:
                            description: An RE2 expression that the whole value must match.
                            type: string
                            maxLength: 4096
                          negate:
                            description: Passes if the value does not match, or no member does.
                            type: boolean
                      maxItems: 100
                    template:
                      description: The child's manifest. `${/pointer}` in a value stands for that field of the item.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    templates:
                      description: Several children for each item, made in order. One can have `when`, a list like `match`.
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 20
                    from:
                      description: A list that GitHub or IAM gives. `providerConfigRef` then names a config of that group.
                      type: object
                      required: [group, kind]
                      properties:
                        group:
                          description: The API.
                          type: string
                          enum: [github, iam]
                        kind:
                          description: Any kind that `import` finds, or GitHub's `PullRequest`, `Branch` or `Tag`.
                          type: string
                        repository:
                          description: Only what is in this repository. Pull requests, branches and tags need it.
                          type: string
                        includeForks:
                          description: Includes pull requests from forks, whose content anyone may have written.
                          type: boolean
                    parents:
                      description: The values of the collection's parents, by name.
                      type: object
                      additionalProperties:
                        type: string
                    sort:
                      description: An order of the items.
                      type: object
                      required: [field]
                      properties:
                        field:
                          description: A JSON Pointer into the item. Items that lack it come last.
                          type: string
                          pattern: ^/([^~]|~[01])*$
                        descending:
                          description: Puts the greatest first.
                          type: boolean
                    limit:
                      description: "Only this many of the matching items get children: the first by `sort`, and then by ID."
                      type: integer
                      format: int32
                      minimum: 1
                    onImmutableChange:
                      description: What to do when a child cannot take a change in place. `Report`, the default, leaves it as it is and says so. `Replace` deletes it and creates it again, as it does for a ReplicaSet whose pod template changes.
                      type: string
                      enum: [Report, Replace]
                    prune:
                      description: Guards against a collection that suddenly shrinks.
                      type: object
                      properties:
                        holdFor:
                          description: How long to wait before removing more than half of the children. The default is `5m`.
                          type: string
                          pattern: ^(([0-9]+([.][0-9]+)?)(ms|s|m|h))+$
                        allowAll:
                          description: Lets all of more than five children go after `holdFor`, without an approval.
                          type: boolean
                    maxChildren:
                      description: If there would be more children than this, nothing changes. The default is 5,000.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 10000
                initProvider:
                  description: Values used at creation and not enforced afterwards.
                  type: object
                  properties:
                    collection:
                      description: The name of one of the ProviderConfig's collections.
                      type: string
                      maxLength: 253
                    items:
                      description: The list itself. The Mirror then uses no ProviderConfig.
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 10000
                    match:
                      description: Only items that pass every test get a child.
                      type: array
                      items:
                        type: object
                        properties:
                          field:
                            description: A JSON Pointer into the item. An item that lacks it is an error, and keeps its children. `*` stands for any member of a list.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          regex:
                            description: An RE2 expression that the whole value must match.
                            type: string
                            maxLength: 4096
                          negate:
                            description: Passes if the value does not match, or no member does.
                            type: boolean
                      maxItems: 100
                    template:
                      description: The child's manifest. `${/pointer}` in a value stands for that field of the item.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    templates:
                      description: Several children for each item, made in order. One can have `when`, a list like `match`.
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 20
                    from:
                      description: A list that GitHub or IAM gives. `providerConfigRef` then names a config of that group.
                      type: object
                      properties:
                        group:
                          description: The API.
                          type: string
                          enum: [github, iam]
                        kind:
                          description: Any kind that `import` finds, or GitHub's `PullRequest`, `Branch` or `Tag`.
                          type: string
                        repository:
                          description: Only what is in this repository. Pull requests, branches and tags need it.
                          type: string
                        includeForks:
                          description: Includes pull requests from forks, whose content anyone may have written.
                          type: boolean
                    parents:
                      description: The values of the collection's parents, by name.
                      type: object
                      additionalProperties:
                        type: string
                    sort:
                      description: An order of the items.
                      type: object
                      properties:
                        field:
                          description: A JSON Pointer into the item. Items that lack it come last.
                          type: string
                          pattern: ^/([^~]|~[01])*$
                        descending:
                          description: Puts the greatest first.
                          type: boolean
                    limit:
                      description: "Only this many of the matching items get children: the first by `sort`, and then by ID."
                      type: integer
                      format: int32
                      minimum: 1
                    onImmutableChange:
                      description: What to do when a child cannot take a change in place. `Report`, the default, leaves it as it is and says so. `Replace` deletes it and creates it again, as it does for a ReplicaSet whose pod template changes.
                      type: string
                      enum: [Report, Replace]
                    prune:
                      description: Guards against a collection that suddenly shrinks.
                      type: object
                      properties:
                        holdFor:
                          description: How long to wait before removing more than half of the children. The default is `5m`.
                          type: string
                          pattern: ^(([0-9]+([.][0-9]+)?)(ms|s|m|h))+$
                        allowAll:
                          description: Lets all of more than five children go after `holdFor`, without an approval.
                          type: boolean
                    maxChildren:
                      description: If there would be more children than this, nothing changes. The default is 5,000.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 10000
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
                    desired:
                      description: How many items should have a child.
                      type: integer
                      format: int32
                    ready:
                      description: For how many of those every child is up to date and ready. A Job is ready once it has succeeded.
                      type: integer
                      format: int32
                    succeeded:
                      description: How many Jobs have succeeded, those since cleaned up included.
                      type: integer
                      format: int32
                    failed:
                      description: How many children have failed, those since cleaned up included.
                      type: integer
                      format: int32
                    trouble:
                      description: The first 20 children or items in trouble, by name.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            description: The child's name, or the item's ID if it has no child.
                            type: string
                          message:
                            description: What is wrong.
                            type: string
                    finishedJobs:
                      description: The record of finished Jobs, if the annotations have no room for it.
                      type: string
                    id:
                      description: The external name, as last observed.
                      type: string
