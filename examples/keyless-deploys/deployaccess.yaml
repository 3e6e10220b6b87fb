# A workflow on main can then assume the role in the variable AWS_ROLE_ARN. Give that role its
# rights with a RolePolicy or a RolePolicyAttachment.
apiVersion: platform.example.org/v1alpha1
kind: DeployAccess
metadata:
  name: deploy-payments
  namespace: platform
spec:
  owner: acme
  repository: payments
