# Reports access that no object declares. docs/estate.md explains each field.
apiVersion: github.frugal.crossplane.io/v1alpha1
kind: Inventory
metadata:
  name: access
  namespace: default
spec:
  forProvider:
    kinds: [TeamRepository, TeamMembership, RepositoryCollaborator, Membership, DeployKey]
    except:
      - {kind: Membership, externalName: "acme:break-glass"}
    action: Report # Remove also takes it away, after removeAfter.
    removeAfter: 10m
