# Settings for every repository, tomorrow's included.
apiVersion: github.frugal.crossplane.io/v1alpha1
kind: RepositoryPolicy
metadata:
  name: defaults
  namespace: default
spec:
  forProvider:
    except: [handbook]
    settings:
      deleteBranchOnMerge: true
      hasWiki: false
    action: Report # Enforce also puts them right.
