# A policy, two mounts, a role and a secret in Vault. Create the Secret first:
#
#   kubectl create secret generic vault --namespace crossplane-system \
#     --from-literal=credentials=YOUR_TOKEN
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: vault
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: vault, key: credentials}
  auth: {type: Header, header: X-Vault-Token}
  http:
    baseURL: https://vault.example.com/v1
  collections:
    - name: policies
      id: /name
      list: {path: "/sys/policies/acl?list=true", items: /data/keys}
      get: {item: /data}
      create: {method: PUT, path: "/sys/policies/acl/{id}"}
      update: {method: PUT, send: Declared}
    # The list is a map whose keys, such as "apps/", are the IDs.
    - name: mounts
      id: /path
      list: {path: /sys/mounts, items: /data, map: true, trimSuffix: /}
      get: {disabled: true}
      create: {path: "/sys/mounts/{+id}"}
      update: {method: POST, path: "/sys/mounts/{+id}/tune", omit: [/type]}
      delete: {path: "/sys/mounts/{+id}"}
    - name: logins
      id: /path
      list: {path: /sys/auth, items: /data, map: true, trimSuffix: /}
      get: {disabled: true}
      create: {path: "/sys/auth/{+id}"}
      update: {method: POST, path: "/sys/auth/{+id}/tune", omit: [/type]}
      delete: {path: "/sys/auth/{+id}"}
    - name: roles
      id: /name
      list: {path: "/auth/{login}/role?list=true", items: /data/keys, notFoundIsEmpty: true}
      get: {item: /data}
      create: {path: "/auth/{login}/role/{id}"}
      update: {method: POST}
      sets: [/token_policies]
    - name: secrets
      id: /path
      list: {disabled: true}
      get: {path: "/{mount}/data/{+id}", item: /data}
      create: {method: POST}
      # Vault refuses the write if there is a newer version.
      update: {method: POST, send: Declared, body: '{"options": {"cas": "{/metadata/version}"}}'}
      delete: {path: "/{mount}/metadata/{+id}"}
      parents: [{name: mount, values: [apps]}]
      exact: [/data]
---
apiVersion: v1
kind: Secret
metadata: {name: passwords, namespace: default}
stringData: {database: change-me-first}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: read-apps, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: vault}
  forProvider:
    collection: policies
    fields:
      name: read-apps
      policy: 'path "apps/*" { capabilities = ["read"] }'
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: apps, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: vault}
  forProvider:
    collection: mounts
    fields: {path: apps, type: kv, description: For applications, options: {version: "2"}}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: approle, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: vault}
  forProvider:
    collection: logins
    fields: {path: approle, type: approle}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: shop, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: vault}
  forProvider:
    collection: roles
    parents: [{name: login, valueRef: {name: approle}}]
    fields: {name: shop, token_ttl: 600, token_policies: [read-apps]}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: database, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: vault}
  forProvider:
    collection: secrets
    parents: [{name: mount, valueRef: {name: apps}}]
    fields:
      path: shop/database
      data: {host: db.example.com}
    secretFields: [{field: /data/password, secretRef: {name: passwords, key: database}}]
