cases:
  - name: the pool's name and its tag are both roles
    tags: {aks-managed-poolName: pool1, Node-Role: ingress}
    expect:
      roles: [ingress, pool1]
