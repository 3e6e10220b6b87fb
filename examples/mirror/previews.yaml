# A preview of each open pull request of the repository "web" that has the label "preview". It uses
# the default config of the github group, and needs examples/collection/rbac.yaml.
apiVersion: collection.frugal.crossplane.io/v1alpha1
kind: Mirror
metadata: {name: previews, namespace: default}
spec:
  forProvider:
    from: {group: github, kind: PullRequest, repository: web}
    match: [{field: /labels/*/name, regex: preview}]
    sort: {field: /number, descending: true}
    limit: 20
    templates:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: "pr-${/number}"}
        data: {TITLE: "${/title}", COMMIT: "${/sha}"}
      - apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: pr-${/number}
          labels: {branch: "${/branch | slug}"}
        spec:
          selector:
            matchLabels: {pr: "${/number}"}
          template:
            metadata:
              labels: {pr: "${/number}"}
            spec:
              containers:
                - name: web
                  image: registry.example.com/web:${/sha | truncate 12}
                  envFrom: [{configMapRef: {name: "pr-${/number}"}}]
      - apiVersion: v1
        kind: Service
        metadata: {name: "pr-${/number}"}
        spec:
          selector: {pr: "${/number}"}
          ports: [{port: 80, targetPort: 8080}]
      - when: [{field: /draft, regex: "true", negate: true}]
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: "pr-${/number}"}
        spec:
          rules:
            - host: ${/branch | slug}.previews.example.com
              http:
                paths:
                  - path: /
                    pathType: Prefix
                    backend:
                      service: {name: "pr-${/number}", port: {number: 80}}
