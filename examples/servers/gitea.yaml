# A repository of the Gitea organisation "acme", what lies in it, and who may use it. Create the Secret first:
#
#   kubectl create secret generic gitea --namespace crossplane-system \
#     --from-literal=credentials=YOUR_TOKEN
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: gitea
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: gitea, key: credentials}
  http:
    baseURL: https://gitea.example.com/api/v1
  collections:
    - name: repositories
      key: /name
      idsNeverReused: true
      parents: [{name: owner, values: [acme]}]
      list: {path: "/orgs/{owner}/repos"}
      get: {path: "/repositories/{id}"}
      update: {path: "/repos/{owner}/{key}"}
      delete: {path: "/repos/{owner}/{key}"}
      writeOnly: [/auto_init]
    - name: labels
      key: /name
      parents: &repository
        - {name: owner, values: [acme]}
        - {name: repo, collection: repositories, field: /name}
      list: {path: "/repos/{owner}/{repo}/labels", paging: &pages {type: Page, size: 50}, totalHeader: X-Total-Count}
    - name: hooks
      key: /config/url
      parents: *repository
      list: {path: "/repos/{owner}/{repo}/hooks", paging: *pages, totalHeader: X-Total-Count}
      update: {send: Declared}
      sets: [/events]
    - name: protections
      id: /rule_name
      parents: *repository
      list: {path: "/repos/{owner}/{repo}/branch_protections"}
    - name: collaborators
      id: /login
      parents: *repository
      # The list gives the people, and another path what each may do.
      list: {path: "/repos/{owner}/{repo}/collaborators", paging: *pages, totalHeader: X-Total-Count, summary: true}
      get: {path: "/repos/{owner}/{repo}/collaborators/{id}/permission"}
      create: {method: PUT, path: "/repos/{owner}/{repo}/collaborators/{id}"}
      update: {method: PUT, path: "/repos/{owner}/{repo}/collaborators/{id}", send: Declared}
      delete: {path: "/repos/{owner}/{repo}/collaborators/{id}"}
    - name: files
      id: /path
      parents: *repository
      list: {disabled: true}
      get: {path: "/repos/{owner}/{repo}/contents/{+id}"}
      create: {method: POST, item: /content}
      # A write names the version that it replaces.
      update: {method: PUT, send: Declared, body: '{"sha": "{/sha}"}'}
      delete: {body: '{"sha": "{/sha}"}'}
    - name: secrets
      id: /name
      parents: [{name: owner, values: [acme]}]
      list: {path: "/orgs/{owner}/actions/secrets", paging: *pages, totalHeader: X-Total-Count}
      get: {disabled: true}
      create: {method: PUT, path: "/orgs/{owner}/actions/secrets/{id}"}
      update: {method: PUT, send: Declared}
    - name: teams
      key: /name
      idsNeverReused: true
      parents: [{name: owner, values: [acme]}]
      list: {path: "/orgs/{owner}/teams"}
      get: {path: "/teams/{id}"}
      update: {send: Declared}
      exact: [/units_map]
    - name: members
      id: /login
      parents: [{name: team}]
      list: {path: "/teams/{team}/members", paging: *pages, totalHeader: X-Total-Count}
      create: {method: PUT, path: "/teams/{team}/members/{id}"}
      update: {disabled: true}
    - name: users
      id: /login
      list: {path: /admin/users}
      get: {path: "/users/{id}"}
      # The name is read as login, and written as username or login_name.
      create: {rename: {/login: /username}}
      update: {path: "/admin/users/{id}", body: '{"login_name": "{id}"}'}
      delete: {path: "/admin/users/{id}"}
---
apiVersion: v1
kind: Secret
metadata: {name: passwords, namespace: default}
stringData: {deployer: change-me-first, registry: change-me-too}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: website, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: repositories
    parents: [{name: owner, value: acme}]
    fields: {name: website, description: The public site, private: true, auto_init: true}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: urgent, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: labels
    parents:
      - {name: owner, value: acme}
      - {name: repo, valueRef: {name: website}, from: /name}
    fields: {name: urgent, color: ee0701}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: builds, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: hooks
    parents:
      - {name: owner, value: acme}
      - {name: repo, valueRef: {name: website}, from: /name}
    fields:
      type: gitea
      active: false
      events: [push, release]
      config: {url: "https://ci.example.com/hook", content_type: json}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: releases, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: protections
    parents:
      - {name: owner, value: acme}
      - {name: repo, valueRef: {name: website}, from: /name}
    fields: {rule_name: release, required_approvals: 1}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: owners, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: files
    parents:
      - {name: owner, value: acme}
      - {name: repo, valueRef: {name: website}, from: /name}
    fields: {path: docs/OWNERS, content: ZGVwbG95ZXIK}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: deployer, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: users
    fields: {login: deployer, email: deployer@example.com, full_name: Deployer}
    secretFields: [{field: /password, secretRef: {name: passwords, key: deployer}}]
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: deployer-in-website, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: collaborators
    parents:
      - {name: owner, value: acme}
      - {name: repo, valueRef: {name: website}, from: /name}
    fields: {permission: write}
    references: [{field: /login, valueRef: {name: deployer}}]
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: platform, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: teams
    parents: [{name: owner, value: acme}]
    fields: {name: platform, description: Runs the platform, units_map: {repo.code: read}}
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: deployer-in-platform, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: members
    parents: [{name: team, valueRef: {name: platform}}]
    fields: {}
    references: [{field: /login, valueRef: {name: deployer}}]
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata: {name: registry, namespace: default}
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: secrets
    parents: [{name: owner, value: acme}]
    fields: {name: REGISTRY}
    secretFields: [{field: /data, secretRef: {name: passwords, key: registry}}]
