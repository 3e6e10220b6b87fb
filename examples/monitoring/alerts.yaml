# For the Prometheus Operator. Without it, `spec` is a Prometheus rule file as it stands.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: provider-frugal
  namespace: crossplane-system
spec:
  groups:
    - name: provider-frugal
      rules:
        - alert: FrugalNotRunning
          expr: absent(crossplane_managed_resource_exists{gvk=~".*[.]frugal[.]crossplane[.]io/.*"})
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: No replica of provider-frugal is reconciling, or none is scraped.
            description: Look at the provider's pods, their logs and the Lease.
        - alert: FrugalResourcesNotSynced
          expr: |
            max by (gvk) (
              crossplane_managed_resource_exists{gvk=~".*[.]frugal[.]crossplane[.]io/.*"}
              - crossplane_managed_resource_synced
            ) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} resources of {{ $labels.gvk }} are not Synced."
            description: Each one's Synced condition names the cause. Paused resources count too.
        - alert: FrugalDrift
          expr: max by (gvk) (frugal_managed_resource_drifted) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} resources of {{ $labels.gvk }} differ from their spec."
            description: The DRIFT column of `kubectl get` names the fields.
        - alert: FrugalPolicyNotMet
          expr: max by (object) (frugal_policy_differing_resources) > 0
          for: 1h
          labels: {severity: info}
          annotations:
            summary: "{{ $value }} repositories differ from the policy {{ $labels.object }}."
            description: The policy's status.atProvider.found lists them.
        - alert: FrugalUndeclared
          expr: max by (group, object, kind) (frugal_undeclared_resources) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "The Inventory {{ $labels.object }} finds {{ $value }} of kind {{ $labels.kind }} undeclared."
            description: Its status.atProvider.found lists them. Declare, except or remove each.
        - alert: FrugalDeletionHeld
          expr: max by (gvk) (frugal_deletions_held) > 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $value }} objects of {{ $labels.gvk }} wait for someone to approve a deletion."
            description: Each one's conditions give the commands. The access stays until then.
        - alert: FrugalSnapshotStale
          expr: frugal_snapshot_age_seconds > 3 * frugal_poll_interval_seconds
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.config }} has not been polled for {{ $value | humanizeDuration }}."
            description: Drift goes unnoticed. Look for "Cannot list a collection" in the log.
        - alert: FrugalPollStretched
          expr: frugal_poll_stretched == 1
          for: 2h
          labels: {severity: info}
          annotations:
            summary: "{{ $labels.config }} is polled less often than it asks, to spare the quota."
            description: Lengthen spec.pollInterval, or use a credential with a larger quota.
        - alert: FrugalQuotaSpent
          expr: frugal_quota_remaining == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "The {{ $labels.quota }} quota of {{ $labels.owner }} is spent."
            description: Changes wait until it resets. Another program may share the credential.
        - alert: FrugalRequestsFailing
          expr: |
            sum by (api) (rate(frugal_external_requests_total{outcome=~"no_reply|server_error|throttled"}[15m]))
            / sum by (api) (rate(frugal_external_requests_total[15m])) > 0.25
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value | humanizePercentage }} of requests to {{ $labels.api }} fail."
            description: Check the API's status, and the pod's network.
        - alert: FrugalWriteLoopStopped
          expr: increase(frugal_loops_stopped_total[1h]) > 0
          labels: {severity: warning}
          annotations:
            summary: "A write to a resource of {{ $labels.gvk }} changed nothing."
            description: The resource's Synced condition names the field that the API does not keep.
        - alert: FrugalGitHubTokenExpiring
          expr: frugal_github_token_expiry_timestamp_seconds - time() < 7 * 86400
          labels: {severity: warning}
          annotations:
            summary: "The token of {{ $labels.config }} expires within a week."
            description: Put a new one in the Secret, or log in as a GitHub App.
        - alert: FrugalWebhooksRefused
          expr: |
            sum(increase(frugal_github_webhook_deliveries_total{result="unsigned"}[1h])) > 0
            unless sum(increase(frugal_github_webhook_deliveries_total{result=~"used|ignored"}[1h])) > 0
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: Webhook deliveries arrive, and none is signed with a known secret.
            description: Give the hook the secret that spec.webhookSecretRef names.
        - alert: FrugalChangeLogDropped
          expr: |
            frugal_change_log_entries_total{result="dropped"}
            unless frugal_change_log_entries_total == frugal_change_log_entries_total offset 15m
          labels: {severity: warning}
          annotations:
            summary: Change-log entries were dropped.
            description: Check the sidecar. The provider's log names each entry that it dropped.
