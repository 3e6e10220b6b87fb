# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: providerconfigs.github.frugal.crossplane.io
spec:
  group: github.frugal.crossplane.io
  names:
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
    categories: [crossplane, provider, frugal, github]
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: READY
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].status
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: SECRET-NAME
          type: string
          jsonPath: .spec.credentials.secretRef.name
          priority: 1
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: Configures the provider for resources in its own namespace.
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
              description: How the provider reaches one GitHub organisation. The credentials are a JSON object with `owner`, either `token` or `app_auth` and, for a host other than github.com, `base_url`.
              type: object
              required: [credentials]
              properties:
                credentials:
                  description: Where the credentials come from.
                  type: object
                  required: [source]
                  x-kubernetes-validations:
                    - rule: self.source != 'Secret' || has(self.secretRef)
                      message: source Secret needs secretRef
                    - rule: self.source != 'Environment' || has(self.env)
                      message: source Environment needs env
                    - rule: self.source != 'Filesystem' || has(self.fs)
                      message: source Filesystem needs fs
                    - rule: self.source in ['None', 'Secret']
                      message: a ProviderConfig can use only source None or Secret; the others need a ClusterProviderConfig
                  properties:
                    source:
                      description: The kind of source. A namespaced ProviderConfig can use only None and Secret.
                      type: string
                      enum: [None, Secret, InjectedIdentity, Environment, Filesystem]
                    secretRef:
                      description: Used with source Secret.
                      type: object
                      required: [name, key]
                      properties:
                        name:
                          description: The Secret's name.
                          type: string
                        namespace:
                          description: The Secret's namespace. A ClusterProviderConfig needs it; a ProviderConfig always reads its own namespace.
                          type: string
                        key:
                          description: The key that holds the credentials.
                          type: string
                    env:
                      description: Used with source Environment.
                      type: object
                      required: [name]
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                    fs:
                      description: Used with source Filesystem.
                      type: object
                      required: [path]
                      properties:
                        path:
                          description: The file's path.
                          type: string
                pollInterval:
                  description: How often to look for drift, as a Go duration such as `90s` or `1h30m`. The default is the provider's `--poll`.
                  type: string
                  pattern: ^(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+$
                budget:
                  description: Sets the pace of requests by hand.
                  type: object
                  properties:
                    requestsPerMinute:
                      description: The most requests in any minute, evenly spaced.
                      type: integer
                      format: int32
                      minimum: 1
                    writesPerMinute:
                      description: The most writes in any minute, evenly spaced.
                      type: integer
                      format: int32
                      minimum: 1
                    pollPercent:
                      description: The share of the API's quota that polling may use, in percent. The default is 50.
                      type: integer
                      format: int32
                      minimum: 1
                      maximum: 100
                allowInsecureHttp:
                  description: Lets the credentials go to a `base_url` that is plain HTTP and not on loopback.
                  type: boolean
                webhookSecretRef:
                  description: The secret that signs GitHub's webhook deliveries, which have drift repaired ahead of the next poll. The provider must run with `--github-webhook-bind-address`.
                  type: object
                  required: [name, key]
                  properties:
                    name:
                      description: The Secret's name.
                      type: string
                    namespace:
                      description: The Secret's namespace. A ClusterProviderConfig needs it; a ProviderConfig always reads its own namespace.
                      type: string
                    key:
                      description: The key that holds the credentials.
                      type: string
                contentPerHour:
                  description: How many things, other than links, may be created in an hour. The default is 500 on github.com and ghe.com, which is their published limit. 0 leaves the pace to GitHub's replies.
                  type: integer
                  format: int32
                  minimum: 0
                readOnly:
                  description: Stops every external write. Drift is still reported.
                  type: boolean
                deletionLimit:
                  description: Without it, each account has the default deletion brake.
                  type: object
                  properties:
                    count:
                      description: How many may go unapproved in one period. The default is 10, and 0 holds every one.
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 1000
                    period:
                      description: A Go duration. The default is `1h`.
                      type: string
                      pattern: ^([0-9]+(s|m|h))+$
                    kinds:
                      description: Patterns for the kinds that count. Other kinds then have no limit, so an empty list turns the brake off. If this is left out, Repository counts for GitHub, and its other kinds keep the default brake; for other APIs, every kind counts.
                      type: array
                      items:
                        type: string
                      maxItems: 64
                adoption:
                  description: What an object needs in order to adopt an existing resource. ExternalName, the default, needs the annotation. NaturalKey adopts whatever has the name that the spec gives, so that a cluster can be rebuilt from git.
                  type: string
                  enum: [ExternalName, NaturalKey]
                caBundle:
                  description: PEM certificates to trust for the API's server, in place of the system's.
                  type: string
                  pattern: -----BEGIN CERTIFICATE-----
                  maxLength: 524288
            status:
              description: Whether the configuration works, and how much it is used.
              type: object
              properties:
                users:
                  description: How many resources use the configuration.
                  type: integer
                  format: int64
                recentDeletions:
                  description: The last deletes that the deletion brake counted.
                  type: array
                  items:
                    type: object
                    properties:
                      uid:
                        description: Of the deleted object.
                        type: string
                      kind:
                        description: Of the deleted object.
                        type: string
                      account:
                        description: Where its resource was.
                        type: string
                      time:
                        type: string
                        format: date-time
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
