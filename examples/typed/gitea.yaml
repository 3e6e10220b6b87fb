# One object of each of 17 kinds that `generate` makes from Gitea's own OpenAPI document.
apiVersion: v1
kind: Secret
metadata: {name: passwords, namespace: default}
stringData: {deployer: change-me-first, registry: change-me-too}
---
apiVersion: gitea.example.org/v1alpha1
kind: Org
metadata: {name: shop, namespace: default}
spec:
  forProvider:
    username: shop
    description: The web shop
---
apiVersion: gitea.example.org/v1alpha1
kind: User
metadata: {name: deployer, namespace: default}
spec:
  forProvider:
    login: deployer
    email: deployer@example.com
    full_name: Deployer
    passwordSecretRef: {name: passwords, key: deployer}
---
apiVersion: gitea.example.org/v1alpha1
kind: Repository
metadata: {name: storefront, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    name: storefront
    description: What customers see
    auto_init: true
    has_wiki: false
---
apiVersion: gitea.example.org/v1alpha1
kind: Team
metadata: {name: developers, namespace: default}
spec:
  forProvider:
    orgRef: {name: shop}
    name: developers
    description: They build it
    units_map: {repo.code: write}
---
apiVersion: gitea.example.org/v1alpha1
kind: TeamMember
metadata: {name: deployer-in-developers, namespace: default}
spec:
  forProvider:
    teamIdRef: {name: developers}
    login: deployer
---
apiVersion: gitea.example.org/v1alpha1
kind: OrgLabel
metadata: {name: security, namespace: default}
spec:
  forProvider:
    orgRef: {name: shop}
    name: security
    color: ee0701
---
apiVersion: gitea.example.org/v1alpha1
kind: OrgHook
metadata: {name: audit, namespace: default}
spec:
  forProvider:
    orgRef: {name: shop}
    type: gitea
    active: false
    events: [repository]
    config: {url: "https://audit.example.com", content_type: json}
---
apiVersion: gitea.example.org/v1alpha1
kind: OrgActionSecret
metadata: {name: registry, namespace: default}
spec:
  forProvider:
    orgRef: {name: shop}
    name: REGISTRY
    description: Pushes images
    dataSecretRef: {name: passwords, key: registry}
---
apiVersion: gitea.example.org/v1alpha1
kind: RepoLabel
metadata: {name: bug, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    name: bug
    color: ee0701
---
apiVersion: gitea.example.org/v1alpha1
kind: RepoHook
metadata: {name: builds, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    type: gitea
    active: false
    events: [push]
    config: {url: "https://ci.example.com", content_type: json}
---
apiVersion: gitea.example.org/v1alpha1
kind: RepoActionSecret
metadata: {name: signing, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    name: SIGNING
    description: Signs builds
    dataSecretRef: {name: passwords, key: registry}
---
apiVersion: gitea.example.org/v1alpha1
kind: BranchProtection
metadata: {name: stable, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    rule_name: stable
    required_approvals: 1
---
apiVersion: gitea.example.org/v1alpha1
kind: TagProtection
metadata: {name: versions, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    name_pattern: "v*"
    whitelist_usernames: [root]
---
apiVersion: gitea.example.org/v1alpha1
kind: Milestone
metadata: {name: launch, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    title: Launch
    description: Open to all
---
apiVersion: gitea.example.org/v1alpha1
kind: Issue
metadata: {name: welcome, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    title: Welcome
---
apiVersion: gitea.example.org/v1alpha1
kind: Release
metadata: {name: first, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    tag_name: first
    name: First
    body: It works.
---
apiVersion: gitea.example.org/v1alpha1
kind: Topic
metadata: {name: commerce, namespace: default}
spec:
  forProvider:
    ownerRef: {name: shop}
    repoRef: {name: storefront}
    topic: commerce
