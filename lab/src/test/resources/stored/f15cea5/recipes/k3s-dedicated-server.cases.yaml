cases:
  - name: the server is tainted
    node: {labels: {node-role.kubernetes.io/control-plane: "true"}}
    expect:
      roles: [control-plane]
      taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
  - name: an agent is a worker
    node: {name: agent}
    expect:
      labels: {node-role.kubernetes.io/worker: "true"}
      taints: []
