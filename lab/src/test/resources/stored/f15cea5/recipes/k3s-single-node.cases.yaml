cases:
  - name: the server stays in its load balancer
    node:
      labels: {node-role.kubernetes.io/master: "true", node.kubernetes.io/exclude-from-external-load-balancers: "true"}
    expect:
      roles: [worker]
      labels: {node.kubernetes.io/exclude-from-external-load-balancers: null}
