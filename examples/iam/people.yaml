# A user in a group. Both can read the reports, through policy.yaml.
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: User
metadata:
  name: report-bot
  namespace: platform
spec:
  forProvider:
    path: /bots/
---
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: Group
metadata:
  name: analysts
  namespace: platform
spec:
  forProvider: {}
---
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: UserGroupMembership
metadata:
  name: report-bot
  namespace: platform
spec:
  forProvider:
    userRef:
      name: report-bot
    groupRefs:
      - name: analysts
---
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: GroupPolicyAttachment
metadata:
  name: analysts-read-reports
  namespace: platform
spec:
  forProvider:
    groupRef:
      name: analysts
    policyArnRef:
      name: read-reports
---
apiVersion: iam.frugal.crossplane.io/v1alpha1
kind: UserPolicyAttachment
metadata:
  name: report-bot-read-reports
  namespace: platform
spec:
  forProvider:
    userRef:
      name: report-bot
    policyArnRef:
      name: read-reports
