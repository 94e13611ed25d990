# Cases for `promtool test rules`, on what happens to a pool of 12 from minute 60 on. Each asks which alerts fire at one time.
rule_files: [rules.yaml]
tests:
  - name: it is replaced by nodes with a misspelt role
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="wbe"}', values: _x60 0+1x12 12x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="db"}', values: 3x140}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples: [{labels: '{alertname="RolecallRoleReplaced", role="web"}', value: 1}]

  - name: the same, while the rest of the cluster shrinks
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="wbe"}', values: _x60 0+1x12 12x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="db"}', values: 300-2x140}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples: [{labels: '{alertname="RolecallRoleReplaced", role="web"}', value: 1}]

  - name: the same, with every new node up before an old one goes, and the old ones no longer scraped
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x70 stale}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="wbe"}', values: _x60 12x80}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples: [{labels: '{alertname="RolecallRoleReplaced", role="web"}', value: 1}]

  - name: it is replaced by nodes with no role
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="<none>"}', values: 2x59 2+1x12 14x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="db"}', values: 3x140}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples: [{labels: '{alertname="RolecallRoleReplaced", role="web"}', value: 1}]

  - name: it is replaced by nodes with the role of another pool
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="db"}', values: 30x59 30+1x12 42x60}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples: [{labels: '{alertname="RolecallRoleReplaced", role="web"}', value: 1}]

  - name: it only scales to zero
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_rule_nodes{namespace="rolecall", rule="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="<none>"}', values: 2x140}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="db"}', values: 3x140}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m

  - name: it scales to zero while a rollout of the agents leaves gaps
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_rule_nodes{namespace="rolecall", rule="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="db"}', values: 300x20 270x10 300x110}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m

  - name: it scales to zero while another pool grows by far more
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="db"}', values: 30+2x140}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m

  - name: it scales to zero as the only pool
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x59 12-1x12 0x60}
      - {series: 'rolecall_rule_nodes{namespace="rolecall", rule="web"}', values: 12x59 12-1x12 0x60}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m

  - name: it keeps its role, but the rule for its taint stops firing
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_role_nodes{namespace="rolecall", role="web"}', values: 12x140}
      - {series: 'rolecall_rule_nodes{namespace="rolecall", rule="dedicated"}', values: 12x59 12-1x12 0x60}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples: [{labels: '{alertname="RolecallRuleStoppedFiring"}', value: 1}]

  - name: it is disrupted, and Rolecall does not answer for two scrapes as it restarts
    interval: 1m
    input_series:
      - {series: 'rolecall_controller_leader{namespace="rolecall"}', values: 1x200}
      - {series: 'rolecall_disrupted_nodes{namespace="rolecall"}', values: 0x59 12x4 stale _ 12x8}
    promql_expr_test:
      - expr: count by (alertname, role) (ALERTS{alertstate="firing"})
        eval_time: 66m
        exp_samples: [{labels: '{alertname="RolecallManyNodesDisrupted"}', value: 1}]
