# Written by ./dev generate from apis/. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: providerconfigs.collection.frugal.crossplane.io
spec:
  group: collection.frugal.crossplane.io
  names:
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
    categories: [crossplane, provider, frugal, collection]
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
              description: Describes one REST or gRPC API and its collections. Whoever owns the credential thereby decides where it is sent.
              type: object
              required: [credentials, collections]
              x-kubernetes-validations:
                - rule: has(self.http) != has(self.grpc)
                  message: set either http or grpc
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
                auth:
                  description: How the credentials are presented. The default is as a bearer token.
                  type: object
                  required: [type]
                  x-kubernetes-validations:
                    - rule: self.type != 'Header' || has(self.header)
                      message: type Header needs header
                    - rule: "!(self.type in ['OAuth2', 'RefreshToken', 'Exchange']) || has(self.tokenURL)"
                      message: types OAuth2, RefreshToken and Exchange need tokenURL
                  properties:
                    type:
                      description: The credentials are a token for `Bearer`, the header's value for `Header`, `USER:PASSWORD` for `Basic`, and `CLIENT_ID:CLIENT_SECRET` for `OAuth2`, which is the client-credentials grant. `RefreshToken` takes `CLIENT_ID:CLIENT_SECRET:REFRESH_TOKEN`. `Exchange` posts `body`.
                      type: string
                      enum: [Bearer, Basic, Header, OAuth2, RefreshToken, Exchange]
                    header:
                      description: The header's name, for type `Header`, or for a token that does not go in `Authorization`.
                      type: string
                      pattern: ^[A-Za-z0-9_-]+$
                    tokenURL:
                      description: Where tokens are issued.
                      type: string
                    scopes:
                      description: The OAuth2 scopes to ask for.
                      type: array
                      items:
                        type: string
                    parameters:
                      description: Further parameters of the token request, such as `audience`.
                      type: object
                      additionalProperties:
                        type: string
                    credentialsInBody:
                      description: Sends the client's ID and secret in the token request's body instead of its header.
                      type: boolean
                    body:
                      description: "For `Exchange`: a JSON object, as text. `{credentials}` stands for the credentials, and `{user}` and `{password}` for their parts around the first colon."
                      type: string
                    token:
                      description: Where the token's reply holds it. The default is `/access_token`.
                      type: string
                      pattern: ^/([^~]|~[01])*$
                    expiresIn:
                      description: Where that reply says for how many seconds it lasts. The default is `/expires_in`.
                      type: string
                      pattern: ^/([^~]|~[01])*$
                    scheme:
                      description: The word before a token. The default is `Bearer` in `Authorization`, and none elsewhere.
                      type: string
                      pattern: ^[A-Za-z0-9_-]+$
                tls:
                  description: Whom to trust, and which certificate to show. All values are PEM.
                  type: object
                  x-kubernetes-validations:
                    - rule: has(self.clientCertSecretRef) == has(self.clientKeySecretRef)
                      message: a client certificate needs both clientCertSecretRef and clientKeySecretRef
                  properties:
                    caSecretRef:
                      description: The certificate authorities to trust in place of the system's.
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
                    clientCertSecretRef:
                      description: The client's certificate chain.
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
                    clientKeySecretRef:
                      description: The client's private key.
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
                http:
                  description: A REST API that speaks JSON.
                  type: object
                  required: [baseURL]
                  properties:
                    baseURL:
                      description: No request goes anywhere but under this URL.
                      type: string
                    headers:
                      description: Headers for every request, such as an API version. Keep secrets in `credentials`.
                      type: object
                      additionalProperties:
                        type: string
                grpc:
                  description: A server of `frugal.collection.v1.CollectionService`.
                  type: object
                  required: [target]
                  properties:
                    target:
                      description: "`HOST:PORT`, or `unix:///PATH` in a ClusterProviderConfig."
                      type: string
                    plaintext:
                      description: Does without TLS, as a Unix socket always does. Beyond loopback it needs `allowInsecureHttp`.
                      type: boolean
                collections:
                  description: The API's collections.
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      name:
                        description: What Items and Mirrors call it.
                        type: string
                        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                        maxLength: 253
                      id:
                        description: "The field that identifies an item for good: a string or a whole number. The default is `/id`."
                        type: string
                        pattern: ^/([^~]|~[01])*$
                      key:
                        description: A unique field that Items declare, such as `/name`. It shows a name clash before a create, and finds the item after a create whose answer was lost.
                        type: string
                        pattern: ^/([^~]|~[01])*$
                      ignore:
                        description: Fields to drop as items are read, such as a heartbeat, so that they wake nothing. `*` stands for every element of a list.
                        type: array
                        items:
                          type: string
                          pattern: ^/([^~]|~[01])*$
                      list:
                        description: How to list the items.
                        type: object
                        properties:
                          path:
                            description: The path under the base URL, with any query. The default is `/` and the collection's name.
                            type: string
                          method:
                            description: The default is GET.
                            type: string
                            enum: [GET, POST]
                          body:
                            description: JSON text to send with each request.
                            type: string
                          items:
                            description: Where the reply holds the list. The default is the whole reply.
                            type: string
                            pattern: ^(/([^~]|~[01])*)?$
                          omittedWhenEmpty:
                            description: Reads a list that is null or left out as empty. Otherwise that is an error, since an error page looks the same.
                            type: boolean
                          paging:
                            description: The default is to follow a Link header if there is one.
                            type: object
                            required: [type]
                            x-kubernetes-validations:
                              - rule: self.type != 'Cursor' || has(self.next)
                                message: paging by Cursor needs next
                            properties:
                              type:
                                description: "`Link` follows the Link header. `Cursor` sends back what the last page held at `next`. `Page` and `Offset` count up until a page is empty or the list's total is reached."
                                type: string
                                enum: [Link, Cursor, Page, Offset]
                              parameter:
                                description: The query parameter for the position. The default is `cursor`, `page` or `offset`.
                                type: string
                              next:
                                description: Where a page holds the next cursor, or the next page's URL.
                                type: string
                                pattern: ^/([^~]|~[01])*$
                              firstPage:
                                description: The number of the first page. The default is 1.
                                type: integer
                                format: int32
                                minimum: 0
                              size:
                                description: How many items to ask for in a page.
                                type: integer
                                format: int32
                                minimum: 1
                              sizeParameter:
                                description: The query parameter for `size`. The default is `limit`.
                                type: string
                          total:
                            description: Where the reply holds the number of items in all pages. A listing with fewer is refused.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          totalHeader:
                            description: The header that holds that number, such as `X-Total-Count`.
                            type: string
                          headers:
                            description: Further headers. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          query:
                            description: Further query parameters. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          disabled:
                            description: The API has no list, so each item is read by its ID.
                            type: boolean
                          map:
                            description: The list is an object, whose keys are the IDs.
                            type: boolean
                          trimSuffix:
                            description: Is taken off the end of a listed key or bare ID.
                            type: string
                          notFoundIsEmpty:
                            description: The API answers 404 where there is nothing to list.
                            type: boolean
                          summary:
                            description: Only the list says whether an item exists, and only `get` what it holds.
                            type: boolean
                      get:
                        description: How to read one item.
                        type: object
                        properties:
                          path:
                            description: The default is the list's path and `/{id}`.
                            type: string
                          method:
                            description: The default is GET.
                            type: string
                            enum: [GET, POST]
                          item:
                            description: Where the reply holds the item. The default is the whole reply.
                            type: string
                            pattern: ^(/([^~]|~[01])*)?$
                          disabled:
                            description: The API cannot read one item, so the list is used for everything.
                            type: boolean
                          headers:
                            description: Further headers. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          query:
                            description: Further query parameters. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          raw:
                            description: The reply is not JSON, and its text is this field.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                      create:
                        description: How to create an item.
                        type: object
                        properties:
                          path:
                            description: The default is the list's path. `{id}` and `{key}` stand for the declared values.
                            type: string
                          method:
                            description: The default is POST.
                            type: string
                            enum: [POST, PUT, PATCH]
                          wrap:
                            description: "Where the request holds the fields: `/worker` sends `{\"worker\": {...}}`."
                            type: string
                            pattern: ^(/([^~]|~[01])*)?$
                          item:
                            description: Where the reply holds the item. The default is that of `get`.
                            type: string
                            pattern: ^(/([^~]|~[01])*)?$
                          headers:
                            description: Further headers. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          query:
                            description: Further query parameters. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          body:
                            description: A JSON object, as text, that goes beneath the fields. Its values can hold placeholders.
                            type: string
                          encoding:
                            description: "`JSON`, the default; `Form`; or `Raw`, which sends just the text of the field at `raw`."
                            type: string
                            enum: [JSON, Form, Raw]
                          raw:
                            description: The field that is the body, for encoding `Raw`.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          omit:
                            description: Fields that are never sent.
                            type: array
                            items:
                              type: string
                              pattern: ^/([^~]|~[01])*$
                          rename:
                            description: For each field that is written under another name than it is read, the pointer to that name.
                            type: object
                            additionalProperties:
                              type: string
                      update:
                        description: How to change an item.
                        type: object
                        properties:
                          path:
                            description: The default is the path of `get`. It can hold `{id}` and `{key}`.
                            type: string
                          method:
                            description: The default is PATCH.
                            type: string
                            enum: [PATCH, PUT, POST]
                          wrap:
                            description: Where the request holds the fields. The default is that of `create`.
                            type: string
                            pattern: ^(/([^~]|~[01])*)?$
                          send:
                            description: "`Changed` sends the top-level fields that differ, and `Declared` all that the Item declares. `Whole` reads the item and sends it back with the declared fields laid over it. The default is `Whole` for PUT, and otherwise `Changed`."
                            type: string
                            enum: [Changed, Declared, Whole]
                          headers:
                            description: Further headers. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          query:
                            description: Further query parameters. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          body:
                            description: A JSON object, as text, that goes beneath the fields. Its values can hold placeholders.
                            type: string
                          encoding:
                            description: "`JSON`, the default; `Form`; or `Raw`, which sends just the text of the field at `raw`."
                            type: string
                            enum: [JSON, Form, Raw]
                          raw:
                            description: The field that is the body, for encoding `Raw`.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          omit:
                            description: Fields that are never sent.
                            type: array
                            items:
                              type: string
                              pattern: ^/([^~]|~[01])*$
                          rename:
                            description: For each field that is written under another name than it is read, the pointer to that name.
                            type: object
                            additionalProperties:
                              type: string
                          disabled:
                            description: The API cannot change an item, so every field is immutable.
                            type: boolean
                      delete:
                        description: How to delete an item.
                        type: object
                        properties:
                          path:
                            description: The default is the path of `get`. It can hold `{id}` and `{key}`.
                            type: string
                          method:
                            description: The default is DELETE.
                            type: string
                            enum: [DELETE, POST, PUT]
                          headers:
                            description: Further headers. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          query:
                            description: Further query parameters. Their values can hold placeholders.
                            type: object
                            additionalProperties:
                              type: string
                          body:
                            description: A JSON object to send, as text. Its values can hold placeholders.
                            type: string
                          encoding:
                            description: "`JSON`, the default, or `Form`."
                            type: string
                            enum: [JSON, Form]
                          disabled:
                            description: The API cannot delete an item, so deleting its object leaves it.
                            type: boolean
                      idsNeverReused:
                        description: Says that the API never gives a deleted item's ID to another. An item whose `key` is changed outside is then changed back. Otherwise its Item stops and asks.
                        type: boolean
                      idFields:
                        description: In place of `id`, for an item that several fields identify together. Its ID is their values, joined by colons.
                        type: array
                        items:
                          type: string
                          pattern: ^/([^~]|~[01])*$
                      keyFields:
                        description: Likewise in place of `key`.
                        type: array
                        items:
                          type: string
                          pattern: ^/([^~]|~[01])*$
                      parents:
                        description: Limits the values of the paths' placeholders, and says where they come from.
                        type: array
                        items:
                          type: object
                          required: [name]
                          properties:
                            name:
                              description: The placeholder's name.
                              type: string
                              pattern: ^[A-Za-z_][A-Za-z0-9_.-]*$
                            values:
                              description: The only values that are allowed. `import` and Inventory look under each.
                              type: array
                              items:
                                type: string
                            pattern:
                              description: An RE2 expression that the whole value must match. `${namespace}` is the Item's.
                              type: string
                            collection:
                              description: The collection whose items are the parents. `import` and Inventory look under each.
                              type: string
                            field:
                              description: The field of those items that is the value. The default is their ID.
                              type: string
                              pattern: ^/([^~]|~[01])*$
                      singleton:
                        description: There is just one item, at `get.path`, or one in each parent.
                        type: boolean
                      slashIsAName:
                        description: Lets an ID or a parent be `/`, as a RabbitMQ vhost is. The API must not decode it too early.
                        type: boolean
                      gone:
                        description: What the API shows of an item that is gone, besides a 404 or a 410.
                        type: object
                        properties:
                          statuses:
                            description: Further HTTP statuses, such as 403.
                            type: array
                            items:
                              type: integer
                              format: int32
                              minimum: 400
                              maximum: 499
                          when:
                            description: An item that passes any of these tests counts as gone.
                            type: array
                            items:
                              type: object
                              required: [field, regex]
                              properties:
                                field:
                                  description: The field. One that is missing fails the test.
                                  type: string
                                  pattern: ^/([^~]|~[01])*$
                                regex:
                                  description: An RE2 expression that the whole value must match.
                                  type: string
                                  maxLength: 4096
                      ready:
                        description: An item is Ready only while it passes all of these tests.
                        type: array
                        items:
                          type: object
                          required: [field, regex]
                          properties:
                            field:
                              description: The field. One that is missing fails the test.
                              type: string
                              pattern: ^/([^~]|~[01])*$
                            regex:
                              description: An RE2 expression that the whole value must match.
                              type: string
                              maxLength: 4096
                      failed:
                        description: An item that passes any of these has failed, which its Item reports.
                        type: array
                        items:
                          type: object
                          required: [field, regex]
                          properties:
                            field:
                              description: The field. One that is missing fails the test.
                              type: string
                              pattern: ^/([^~]|~[01])*$
                            regex:
                              description: An RE2 expression that the whole value must match.
                              type: string
                              maxLength: 4096
                      operation:
                        description: How to follow a write that the API carries out later.
                        type: object
                        required: [done]
                        properties:
                          path:
                            description: Where to ask. `{/pointer}` stands for a field of the write's reply, and a reply that lacks it is taken as done. The default is the Operation-Location or Location header of a 202.
                            type: string
                          done:
                            description: It has succeeded once it passes all of these tests.
                            type: array
                            items:
                              type: object
                              required: [field, regex]
                              properties:
                                field:
                                  description: The field. One that is missing fails the test.
                                  type: string
                                  pattern: ^/([^~]|~[01])*$
                                regex:
                                  description: An RE2 expression that the whole value must match.
                                  type: string
                                  maxLength: 4096
                          failed:
                            description: It has failed if it passes any of these.
                            type: array
                            items:
                              type: object
                              required: [field, regex]
                              properties:
                                field:
                                  description: The field. One that is missing fails the test.
                                  type: string
                                  pattern: ^/([^~]|~[01])*$
                                regex:
                                  description: An RE2 expression that the whole value must match.
                                  type: string
                                  maxLength: 4096
                          message:
                            description: Where a failed one says why.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          item:
                            description: Where a finished one holds the item, or its ID.
                            type: string
                            pattern: ^/([^~]|~[01])*$
                          timeout:
                            description: How long to wait, up to `10m`. The default is `1m`.
                            type: string
                            pattern: ^(([0-9]+([.][0-9]+)?)(ms|s|m|h))+$
                      immutable:
                        description: Fields that the API will not change. Those that `update.omit` lists count too.
                        type: array
                        items:
                          type: string
                          pattern: ^/([^~]|~[01])*$
                      sets:
                        description: Added to each Item's `sets`.
                        type: array
                        items:
                          type: string
                          pattern: ^/([^~]|~[01])*$
                      writeOnly:
                        description: Added to each Item's `writeOnly`.
                        type: array
                        items:
                          type: string
                          pattern: ^/([^~]|~[01])*$
                      exact:
                        description: Added to each Item's `exact`.
                        type: array
                        items:
                          type: string
                          pattern: ^/([^~]|~[01])*$
                      kind:
                        description: The typed kind that `generate` made for it. Access rules and Inventories can name that.
                        type: string
                  maxItems: 1000
                timeout:
                  description: How long a request may take, up to `5m`. The default is `15s`.
                  type: string
                  pattern: ^(([0-9]+([.][0-9]+)?)(ms|s|m|h))+$
                pollInterval:
                  description: How often to look for changes, as a Go duration such as `90s` or `1h30m`. The default is the provider's `--poll`.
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
                  description: Allows an unencrypted connection to a server that is not on loopback.
                  type: boolean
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
