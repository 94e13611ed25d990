cases:
  - name: the pool's name and its tag are both roles
    tags: {aks-managed-poolName: pool1, Node-Role: ingress}
    expect:
      roles: [ingress, pool1]
  - name: a pool for one zone shares its role with the other zones' pools
    tags: {aks-managed-poolName: webz2}
    expect: {roles: [web]}
  - name: an auto-provisioned node goes by its NodePool alone
    tags: {karpenter.sh_nodepool: batch, aks-managed-poolName: hidden}
    expect: {roles: [batch]}
