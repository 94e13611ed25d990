{{- if and (include "rolecall.enabled" .) .Values.alerts.enabled }}
{{- $given := .Values.alerts.severity | default dict }}
{{- $severity := ternary $given (dict "critical" $given "warning" $given) (kindIs "map" $given) }}
{{- $critical := include "rolecall.text" ($severity.critical | default "critical") | quote }}
{{- $warning := include "rolecall.text" ($severity.warning | default "warning") | quote }}
{{- $namespace := include "rolecall.namespace" . }}
{{- /* Each alert reads this installation's metrics alone, and carries its namespace, by which Alertmanager can route it. */}}
{{- $here := printf "{namespace=%q}" $namespace }}
{{- $critical = printf "{severity: %s, namespace: %q}" $critical $namespace }}
{{- $warning = printf "{severity: %s, namespace: %q}" $warning $namespace }}
{{- $status := printf "rolecall status --installed -n %s" $namespace }}
{{- $node := "{{ $labels.node }}" }}
{{- $count := "{{ $value }}" }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: rolecall
  namespace: {{ include "rolecall.namespace" . }}
  labels: {{- include "rolecall.labelsWith" (list . .Values.alerts.labels) | nindent 4 }}
spec:
  groups:
    - name: rolecall
      rules:
        # This one reads kube-state-metrics, so it fires even where no agent has started. OpenShift keeps those metrics
        # from a project's alerts, so it reads the agents' own too.
        - alert: RolecallNodeGatedTooLong
          expr: max by (node) (kube_node_spec_taint{key={{ (include "rolecall.bounds" . | fromJson).gate | quote }}})
            {{- if not (include "rolecall.isController" .) }} or max by (node) (rolecall_gated{{ $here }}) > 0{{ end }}
          for: {{ .Values.alerts.gatedFor }}
          labels: {{ $critical }}
          annotations:
            summary: Node {{ $node }} is still gated, and takes no pods.
            description: Run {{ $status }} {{ $node }}.
        - alert: RolecallChangeHeld
          expr: sum(rolecall_held_nodes{{ $here }}) > 0
          for: 2m
          labels: {{ $critical }}
          annotations:
            summary: A change to {{ $count }} of the nodes is held, since it would disrupt too many or take a role from its last node.
            description: >-
              Run rolecall approve --all --dry-run to see it. Then correct the tags or rules, or approve it.
              The page "In an incident" of Rolecall's manual has the steps.
        # A pod that restarts reads the time of the change from the Node. Looking back covers the moment in which it does not answer.
        - alert: RolecallManyNodesDisrupted
          expr: max_over_time(sum(rolecall_disrupted_nodes{{ $here }})[3m:15s]) > {{ include "rolecall.text" (hasKey .Values.alerts "disruptedNodes" | ternary .Values.alerts.disruptedNodes 2) }}
          labels: {{ $critical }}
          annotations:
            summary: In the last 15 minutes, {{ $count }} running nodes have had a disruptive change that nobody approved.
            description: >-
              To see why, run kubectl get events -n default --field-selector reason=RolecallChanged --sort-by lastTimestamp.
              If nobody meant it, correct the tags or rules, and Rolecall restores the nodes. If that will take a while, first run
              rolecall pause --all --reason 'the role tags are wrong', and afterwards rolecall resume with the same flags, since a
              paused node is not restored. This alert lasts for a little over 15 minutes after the last change.
        # A pool that scales to zero takes its nodes with it. So each of these two fires only if about as many others have come in
        # their place. The lower quartile stands for the usual number of other nodes, since it ignores a rollout's gaps.
        {{- $roles := printf "sum by (role) (rolecall_role_nodes%s)" $here }}
        {{- $fired := printf "sum by (rule) (rolecall_rule_nodes%s)" $here }}
        {{- $all := printf "scalar(sum(rolecall_role_nodes%s))" $here }}
        {{- $named := printf "sum by (role) (rolecall_role_nodes{namespace=%q, role!=\"<none>\"})" $namespace }}
        {{- $none := printf "sum by (role) (rolecall_role_nodes{namespace=%q, role=\"<none>\"})" $namespace }}
        {{- $lost := printf "(max_over_time((%s > 0)[2h:2m]) unless %s > 0)" $named $named }}
        # The first half finds a replacement by roles that are new, or by no role, however the rest of the cluster has scaled.
        - alert: RolecallRoleReplaced
          expr: >-
            {{ $lost }} <= 2 * scalar(sum(
            ({{ $roles }} and count_over_time(({{ $roles }} > 0)[2h:2m]) < scalar(max(count_over_time({{ $roles }}[2h:2m]))))
            or {{ $none }} - min_over_time({{ $none }}[2h:2m])))
            or {{ $lost }} and
            ({{ $all }} - quantile_over_time(0.25, ({{ $all }} - ({{ $roles }} > 0))[2h:2m])) / {{ $lost }} >= 0.5 <= 2
          for: 10m
          labels: {{ $warning }}
          annotations:
            summary: The role {{ "{{ $labels.role }}" }} has lost all its nodes, and others have come in their place.
            description: >-
              Its pool may have been replaced from a template with a wrong tag, which no hold can stop. Run {{ $status }} to see
              the roles that the new nodes have, and correct the template.
        - alert: RolecallRuleStoppedFiring
          expr: >-
            {{ $fired }} == 0 and max_over_time({{ $fired }}[2h:2m]) > 0
            unless ({{ $all }} - quantile_over_time(0.25, ({{ $all }} - ({{ $fired }} > 0))[2h:2m])) / max_over_time({{ $fired }}[2h:2m]) < 0.5
          for: 10m
          labels: {{ $warning }}
          annotations:
            summary: The rule {{ "{{ $labels.rule }}" }} fired on some node in the last two hours, and now fires on none.
            description: >-
              The cluster has not shrunk to match, so its tag may have been changed. Run
              rolecall plan --all --installed -n {{ $namespace }} to see why it does not fire.
        - alert: RolecallPausedTooLong
          expr: sum(rolecall_paused_nodes{{ $here }}) > 0
          for: {{ .Values.alerts.pausedFor | default "4h" }}
          labels: {{ $warning }}
          annotations:
            summary: Rolecall is still paused on {{ $count }} of the nodes, so nothing is repaired there.
            description: Run {{ $status }} to see the reasons, and rolecall resume once they no longer hold.
        {{- if include "rolecall.isController" . }}
        {{- if not .Values.dryRun }}
        - alert: RolecallNoLeader
          expr: absent(rolecall_controller_leader{{ $here }} == 1)
          for: 5m
          labels: {{ $critical }}
          annotations:
            summary: No controller is at work, so new nodes get no roles and stay gated.
            description: Run kubectl -n {{ $namespace }} describe pods, and read the logs of the Deployment rolecall-controller.
        {{- end }}
        - alert: RolecallNodesUnbound
          expr: max(rolecall_controller_unbound_nodes{{ $here }}) > 0
          for: 15m
          labels: {{ $warning }}
          annotations:
            summary: Some Nodes cannot be bound to an instance. A providerID may be forged, or the cloud may be refusing.
            description: Run {{ $status }}.
        - alert: RolecallProblem
          expr: max(rolecall_problems{{ $here }}) > 0
          for: 15m
          labels: {{ $warning }}
          annotations:
            summary: The controller reports a problem on some nodes.
            description: Run {{ $status }}.
        {{- else }}
        # The first half reads kube-state-metrics. Without that, the alert still fires when no agent answers at all.
        - alert: RolecallAgentsMissing
          expr: >-
            max(kube_daemonset_status_desired_number_scheduled{namespace={{ quote $namespace }}, daemonset="rolecall"})
            > count(rolecall_ready{{ $here }})
            or absent(count(rolecall_ready{{ $here }}))
          for: 15m
          labels: {{ $warning }}
          annotations:
            summary: Some nodes have no agent that answers, so nothing is repaired there and their metrics are missing.
            description: Run {{ $status }} to see which, and kubectl -n {{ $namespace }} describe daemonset rolecall to see why.
        - alert: RolecallProblem
          expr: max by (node) (rolecall_problems{{ $here }}) > 0
          for: 15m
          labels: {{ $warning }}
          annotations:
            summary: The agent on {{ $node }} reports a problem.
            description: Run {{ $status }} {{ $node }}.
        {{- end }}
        - alert: RolecallWatchFailing
          expr: max(rolecall_watch_failing{{ $here }}) > 0
          for: 15m
          labels: {{ $warning }}
          annotations:
            summary: Rolecall's watches of the Nodes keep failing or ending at once, so it sees changes late or not at all.
            description: Read the logs of its pods, and check the apiserver and any proxy in front of it.
        - alert: RolecallAdmissionPolicyMissing
          expr: max(rolecall_admission_policy_missing{{ $here }}) > 0
          for: 20m
          labels: {{ $critical }}
          annotations:
            summary: No admission policy confines Rolecall, so its token can make any change to any Node.
            description: Install the chart's ValidatingAdmissionPolicy and its binding again.
{{- end }}
