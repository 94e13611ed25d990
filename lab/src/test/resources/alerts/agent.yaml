# Cases for `promtool test rules`, on the alerts that the chart renders for the agent.
rule_files: [rules.yaml]
tests:
  - name: health
    interval: 1m
    input_series:
      - {series: 'kube_node_spec_taint{node="stuck", key="startup-taint.cluster-autoscaler.kubernetes.io/rolecall"}', values: 1x30}
      - {series: 'kube_node_spec_taint{node="quick", key="startup-taint.cluster-autoscaler.kubernetes.io/rolecall"}', values: 1 1 stale}
      - {series: 'kube_node_spec_taint{node="dedicated", key="example.com/gpu"}', values: 1x30}
      - {series: 'rolecall_problems{namespace="rolecall", node="stuck"}', values: 2x30}
      - {series: 'rolecall_problems{namespace="rolecall", node="quick"}', values: 1x5 0x25}
      - {series: 'rolecall_problems{namespace="another", node="quick"}', values: 1x30}
      - {series: 'rolecall_admission_policy_missing{namespace="rolecall", node="stuck"}', values: 1x30}
      - {series: 'rolecall_admission_policy_missing{namespace="rolecall", node="quick"}', values: 1x30}
      - {series: 'rolecall_watch_failing{namespace="rolecall", node="stuck"}', values: 1x30}
      # A third node joins at minute 10, and never gets an agent.
      - {series: 'kube_daemonset_status_desired_number_scheduled{namespace="rolecall", daemonset="rolecall"}', values: 2x9 3x20}
      - {series: 'rolecall_ready{namespace="rolecall", node="stuck"}', values: 0x30}
      - {series: 'rolecall_ready{namespace="rolecall", node="quick"}', values: 1x30}
      - {series: 'rolecall_ready{namespace="another", node="third"}', values: 1x30}
    alert_rule_test:
      - {eval_time: 9m, alertname: RolecallNodeGatedTooLong}
      - eval_time: 11m
        alertname: RolecallNodeGatedTooLong
        exp_alerts:
          - exp_labels: {node: stuck, severity: critical, namespace: rolecall}
            exp_annotations:
              summary: Node stuck is still gated, and takes no pods.
              description: Run rolecall status --installed -n rolecall stuck.
      - {eval_time: 14m, alertname: RolecallProblem}
      - eval_time: 16m
        alertname: RolecallProblem
        exp_alerts:
          - exp_labels: {node: stuck, severity: warning, namespace: rolecall}
            exp_annotations:
              summary: The agent on stuck reports a problem.
              description: Run rolecall status --installed -n rolecall stuck.
      - {eval_time: 14m, alertname: RolecallWatchFailing}
      - eval_time: 16m
        alertname: RolecallWatchFailing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: rolecall}
            exp_annotations:
              summary: Rolecall's watches of the Nodes keep failing or ending at once, so it sees changes late or not at all.
              description: Read the logs of its pods, and check the apiserver and any proxy in front of it.
      - {eval_time: 19m, alertname: RolecallAdmissionPolicyMissing}
      - eval_time: 21m
        alertname: RolecallAdmissionPolicyMissing
        exp_alerts:
          - exp_labels: {severity: critical, namespace: rolecall}
            exp_annotations:
              summary: No admission policy confines Rolecall, so its token can make any change to any Node.
              description: Install the chart's ValidatingAdmissionPolicy and its binding again.
      - {eval_time: 24m, alertname: RolecallAgentsMissing}
      - eval_time: 26m
        alertname: RolecallAgentsMissing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: rolecall}
            exp_annotations:
              summary: Some nodes have no agent that answers, so nothing is repaired there and their metrics are missing.
              description: Run rolecall status --installed -n rolecall to see which, and kubectl -n rolecall describe daemonset rolecall to see why.

  - name: no agent at all, and no kube-state-metrics
    interval: 1m
    input_series:
      - {series: 'rolecall_ready{namespace="another", node="a"}', values: 1x30}
    alert_rule_test:
      - eval_time: 16m
        alertname: RolecallAgentsMissing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: rolecall}
            exp_annotations:
              summary: Some nodes have no agent that answers, so nothing is repaired there and their metrics are missing.
              description: Run rolecall status --installed -n rolecall to see which, and kubectl -n rolecall describe daemonset rolecall to see why.

  - name: results
    interval: 1m
    input_series:
      - {series: 'rolecall_held_nodes{namespace="rolecall", node="a"}', values: 0x9 1x10 0x10}
      - {series: 'rolecall_held_nodes{namespace="rolecall", node="b"}', values: 0x9 1x10 0x10}
      - {series: 'rolecall_held_nodes{namespace="another", node="a"}', values: 1x30}
      - {series: 'rolecall_disrupted_nodes{namespace="rolecall", node="a"}', values: 1x30}
      - {series: 'rolecall_disrupted_nodes{namespace="rolecall", node="b"}', values: 1x30}
      - {series: 'rolecall_disrupted_nodes{namespace="rolecall", node="c"}', values: 0x9 1x20}
      - {series: 'rolecall_disrupted_nodes{namespace="another", node="a"}', values: 1x30}
      - {series: 'rolecall_rule_nodes{namespace="rolecall", node="a", rule="db"}', values: 1x9 0x20}
      - {series: 'rolecall_rule_nodes{namespace="another", node="a", rule="db"}', values: 1x30}
      - {series: 'rolecall_rule_nodes{namespace="rolecall", node="a", rule="web"}', values: 1x9 0x20}
      - {series: 'rolecall_rule_nodes{namespace="rolecall", node="b", rule="web"}', values: 1x30}
      - {series: 'rolecall_rule_nodes{namespace="rolecall", node="a", rule="never"}', values: 0x30}
      - {series: 'rolecall_paused_nodes{namespace="rolecall", node="a"}', values: 1x250}
      - {series: 'rolecall_paused_nodes{namespace="another", node="a"}', values: 1x250}
    alert_rule_test:
      - {eval_time: 11m, alertname: RolecallChangeHeld}
      - eval_time: 13m
        alertname: RolecallChangeHeld
        exp_alerts:
          - exp_labels: {severity: critical, namespace: rolecall}
            exp_annotations:
              summary: A change to 2 of the nodes is held, since it would disrupt too many or take a role from its last node.
              description: Run rolecall approve --all --dry-run to see it. Then correct the tags or rules, or approve it. The page "In an incident" of Rolecall's manual has the steps.
      - {eval_time: 22m, alertname: RolecallChangeHeld}
      - {eval_time: 9m, alertname: RolecallManyNodesDisrupted}
      - eval_time: 11m
        alertname: RolecallManyNodesDisrupted
        exp_alerts:
          - exp_labels: {severity: critical, namespace: rolecall}
            exp_annotations:
              summary: In the last 15 minutes, 3 running nodes have had a disruptive change that nobody approved.
              description: To see why, run kubectl get events -n default --field-selector reason=RolecallChanged --sort-by lastTimestamp. If nobody meant it, correct the tags or rules, and Rolecall restores the nodes. If that will take a while, first run rolecall pause --all --reason 'the role tags are wrong', and afterwards rolecall resume with the same flags, since a paused node is not restored. This alert lasts for a little over 15 minutes after the last change.
      - {eval_time: 19m, alertname: RolecallRuleStoppedFiring}
      - eval_time: 21m
        alertname: RolecallRuleStoppedFiring
        exp_alerts:
          - exp_labels: {rule: db, severity: warning, namespace: rolecall}
            exp_annotations:
              summary: The rule db fired on some node in the last two hours, and now fires on none.
              description: The cluster has not shrunk to match, so its tag may have been changed. Run rolecall plan --all --installed -n rolecall to see why it does not fire.
      - {eval_time: 239m, alertname: RolecallPausedTooLong}
      - eval_time: 241m
        alertname: RolecallPausedTooLong
        exp_alerts:
          - exp_labels: {severity: warning, namespace: rolecall}
            exp_annotations:
              summary: Rolecall is still paused on 1 of the nodes, so nothing is repaired there.
              description: Run rolecall status --installed -n rolecall to see the reasons, and rolecall resume once they no longer hold.
  # A project's alerts on OpenShift see no metric of kube-state-metrics about Nodes.
  - name: without kube-state-metrics
    interval: 1m
    input_series:
      - {series: 'rolecall_gated{namespace="rolecall", node="stuck"}', values: 1x30}
      - {series: 'rolecall_gated{namespace="rolecall", node="quick"}', values: 0x30}
    alert_rule_test:
      - eval_time: 11m
        alertname: RolecallNodeGatedTooLong
        exp_alerts:
          - exp_labels: {node: stuck, severity: critical, namespace: rolecall}
            exp_annotations:
              summary: Node stuck is still gated, and takes no pods.
              description: Run rolecall status --installed -n rolecall stuck.
