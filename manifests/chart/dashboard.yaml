# The panels of the Grafana dashboard, which templates/dashboard.yaml lays out. Each query goes under the name that its legend shows.
panels:
  - title: Held
    description: Nodes whose change is held until it is approved. See rolecall approve --all --dry-run.
    type: stat
    colorAboveZero: red
    queries: {held: 'sum(rolecall_held_nodes{namespace="NAMESPACE"})'}
  - title: Waiting
    description: Nodes whose change waits for the end of safety.wait.
    type: stat
    colorAboveZero: orange
    queries: {waiting: 'sum(rolecall_waiting_nodes{namespace="NAMESPACE"})'}
  - title: Paused
    description: Nodes that Rolecall leaves alone until rolecall resume is run.
    type: stat
    colorAboveZero: orange
    queries: {paused: 'sum(rolecall_paused_nodes{namespace="NAMESPACE"})'}
  - title: Gated
    description: Nodes that take no pods until they have their roles.
    type: stat
    colorAboveZero: orange
    queries: {gated: 'sum(rolecall_gated{namespace="NAMESPACE"})'}
  - title: Problems
    description: See rolecall status.
    type: stat
    colorAboveZero: red
    queries: {problems: 'sum(rolecall_problems{namespace="NAMESPACE"})'}
  - title: Ready pods
    description: Agents or controllers that answer and are ready.
    type: stat
    queries: {ready: 'sum(rolecall_ready{namespace="NAMESPACE"})'}
  - title: Nodes with each role
    description: A role that falls while another rises may mean that a pool is being replaced from a template with a wrong tag.
    type: timeseries
    queries: {"{{role}}": 'sum by (role) (rolecall_role_nodes{namespace="NAMESPACE"})'}
  - title: Nodes on which each rule fires
    type: timeseries
    queries: {"{{rule}}": 'sum by (rule) (rolecall_rule_nodes{namespace="NAMESPACE"})'}
  - title: Nodes that wait, are held or were disrupted
    description: A node counts as disrupted for 15 minutes after a disruptive change that nobody approved.
    type: timeseries
    queries:
      waiting: sum(rolecall_waiting_nodes{namespace="NAMESPACE"})
      held: sum(rolecall_held_nodes{namespace="NAMESPACE"})
      disrupted: sum(rolecall_disrupted_nodes{namespace="NAMESPACE"})
  - title: Keys written, in 5 minutes
    type: timeseries
    queries: {"{{op}}": 'sum by (op) (increase(rolecall_changes_total{namespace="NAMESPACE"}[5m]))'}
  - title: Failed requests, in 5 minutes
    type: timeseries
    queries:
      apiserver: sum(increase(rolecall_apiserver_errors_total{namespace="NAMESPACE"}[5m]))
      cloud: sum(increase(rolecall_cloud_errors_total{namespace="NAMESPACE"}[5m]))
      refused patches: sum(increase(rolecall_patches_total{namespace="NAMESPACE", outcome="denied"}[5m]))
  - title: The controller's Nodes
    type: timeseries
    controllerOnly: true
    queries:
      watched: max(rolecall_controller_nodes{namespace="NAMESPACE"})
      not yet right: sum(rolecall_controller_unsettled_nodes{namespace="NAMESPACE"})
      not bound to an instance: sum(rolecall_controller_unbound_nodes{namespace="NAMESPACE"})
      waiting for a worker: sum(rolecall_controller_queued_nodes{namespace="NAMESPACE"})
