# The repositories and labels of the Gitea organisation "acme". Create the Secret first:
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
    # Read by ID, but written by name.
    - name: repositories
      key: /name
      idsNeverReused: true
      list:
        path: /orgs/acme/repos
        paging: {type: Link, size: 50}
      get: {path: "/repositories/{id}"}
      update: {path: "/repos/acme/{key}"}
      delete: {path: "/repos/acme/{key}"}
    - name: labels
      key: /name
      idsNeverReused: true
      list:
        path: /orgs/acme/labels
        paging: {type: Page, size: 50}
        totalHeader: X-Total-Count
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata:
  name: website
  namespace: default
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: repositories
    fields:
      name: website
      description: The public site
      private: true
      has_wiki: false
    show: [/clone_url]
---
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Item
metadata:
  name: urgent
  namespace: default
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: labels
    fields: {name: urgent, color: ee0701}
---
# A ConfigMap for each repository that is not archived, whoever made it.
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Mirror
metadata:
  name: repositories
  namespace: default
spec:
  providerConfigRef: {kind: ClusterProviderConfig, name: gitea}
  forProvider:
    collection: repositories
    match:
      - {field: /archived, regex: "false"}
    template:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: repository-${/id}
      data:
        name: ${/full_name}
        url: ${/clone_url}
