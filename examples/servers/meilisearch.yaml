# A Meilisearch index with its settings, a document and a key. Create the Secret first:
#
#   kubectl create secret generic meilisearch --namespace crossplane-system \
#     --from-literal=credentials=YOUR_MASTER_KEY
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: meilisearch
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: meilisearch, key: credentials}
  http:
    baseURL: https://search.example.com
  collections:
    - name: indexes
      id: /uid
      list: &pages {items: /results, total: /total, paging: {type: Offset, size: 100}}
      update: {omit: [/uid]}
      # A write is answered with a task, which is followed to its end.
      operation: &task
        path: /tasks/{/taskUid}
        done: [{field: /status, regex: succeeded}]
        failed: [{field: /status, regex: failed|canceled}]
        message: /error/message
    - name: settings
      singleton: true
      parents: &index [{name: index, collection: indexes}]
      get: {path: "/indexes/{index}/settings"}
      delete: {method: DELETE}
      operation: *task
      sets: [/stopWords, /filterableAttributes]
    - name: documents
      parents: *index
      list:
        path: /indexes/{index}/documents
        items: /results
        total: /total
        paging: {type: Offset, size: 100}
      create: {wrap: /0}
      update: {method: PUT, path: "/indexes/{index}/documents", send: Declared}
      operation: *task
    - name: keys
      id: /uid
      key: /name
      idsNeverReused: true
      list: *pages
      update: {omit: [/actions, /indexes, /expiresAt]}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: books, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: meilisearch}
  forProvider:
    collection: indexes
    fields: {uid: books, primaryKey: id}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: books-settings, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: meilisearch}
  forProvider:
    collection: settings
    parents: [{name: index, valueRef: {name: books}}]
    fields: {stopWords: [the, a], filterableAttributes: [year]}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: manual, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: meilisearch}
  forProvider:
    collection: documents
    parents: [{name: index, valueRef: {name: books}}]
    fields: {id: 1, title: The manual, year: 2027}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: storefront, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: meilisearch}
  forProvider:
    collection: keys
    fields: {name: storefront, description: Searches books, actions: [search], indexes: [books]}
    nulls: [/expiresAt]
    connectionDetails: [{name: key, field: /key}]
  writeConnectionSecretToRef: {name: storefront}
