# An account has one provider for GitHub Actions, which all its repositories share. The Composition
# only observes it, so that deleting one DeployAccess leaves the others working.
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: OpenIDConnectProvider
metadata:
  name: github-actions
  namespace: platform
spec:
  forProvider:
    url: https://token.actions.githubusercontent.com
    clientIdList: [sts.amazonaws.com]
