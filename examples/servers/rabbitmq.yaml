# A RabbitMQ virtual host, what lies in it, and who may use it. Create the Secret first:
#
#   kubectl create secret generic rabbitmq --namespace crossplane-system \
#     --from-literal=credentials=USER:PASSWORD
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: rabbitmq
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: rabbitmq, key: credentials}
  auth: {type: Basic}
  http:
    baseURL: https://rabbitmq.example.com/api
  collections:
    - name: vhosts
      id: /name
      create: {method: PUT, path: "/vhosts/{id}"}
      update: {method: PUT, send: Declared}
      slashIsAName: true
    - name: users
      id: /name
      create: {method: PUT, path: "/users/{id}"}
      update: {method: PUT, send: Declared}
      sets: [/tags]
    # One list has those of all virtual hosts, and two fields tell them apart.
    - name: permissions
      idFields: [/vhost, /user]
      get: {path: "/permissions/{/vhost}/{/user}"}
      create: {method: PUT, path: "/permissions/{/vhost}/{/user}"}
      update: {method: PUT, send: Declared}
      slashIsAName: true
    - name: queues
      id: /name
      parents: &vhost [{name: vhost, collection: vhosts}]
      list: {path: "/queues/{vhost}?disable_stats=true"}
      get: {query: {disable_stats: "true"}}
      create: {method: PUT, path: "/queues/{vhost}/{id}"}
      update: {disabled: true}
      slashIsAName: true
    - name: bindings
      id: /properties_key
      key: /routing_key
      list: {path: "/bindings/{vhost}/e/{exchange}/q/{queue}"}
      update: {disabled: true}
      slashIsAName: true
    - name: policies
      id: /name
      parents: *vhost
      list: {path: "/policies/{vhost}"}
      create: {method: PUT, path: "/policies/{vhost}/{id}"}
      update: {method: PUT}
      exact: [/definition]
      slashIsAName: true
    - name: cluster-name
      singleton: true
      update: {method: PUT}
---
apiVersion: v1
kind: Secret
metadata: {name: passwords, namespace: default}
stringData: {checkout: change-me-first}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: shop, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: rabbitmq}
  forProvider:
    collection: vhosts
    fields: {name: shop, description: The web shop}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: checkout, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: rabbitmq}
  forProvider:
    collection: users
    fields: {name: checkout, tags: [monitoring]}
    secretFields: [{field: /password, secretRef: {name: passwords, key: checkout}}]
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: checkout-in-shop, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: rabbitmq}
  forProvider:
    collection: permissions
    fields: {configure: "", write: orders, read: orders}
    references:
      - {field: /vhost, valueRef: {name: shop}}
      - {field: /user, valueRef: {name: checkout}}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: orders, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: rabbitmq}
  forProvider:
    collection: queues
    parents: [{name: vhost, valueRef: {name: shop}}]
    fields:
      name: orders
      durable: true
      arguments: {x-max-length: 1000}
    # RabbitMQ cannot change a queue. Replacing it loses its messages.
    onImmutableChange: Replace
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: new-orders, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: rabbitmq}
  forProvider:
    collection: bindings
    parents:
      - {name: vhost, valueRef: {name: shop}}
      - {name: exchange, value: amq.topic}
      - {name: queue, valueRef: {name: orders}}
    fields: {routing_key: orders.new}
    onImmutableChange: Replace
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: expiry, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: rabbitmq}
  forProvider:
    collection: policies
    parents: [{name: vhost, valueRef: {name: shop}}]
    fields:
      name: expiry
      pattern: ^orders
      apply-to: queues
      definition: {message-ttl: 60000, max-length-bytes: 1000000}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: cluster, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: rabbitmq}
  forProvider:
    collection: cluster-name
    fields: {name: production}
