version: 1
cloud: azure
rules:
  # Pools that differ only by a zone at the end, such as webz1 and webz2, share one role.
  - name: pool-name
    when: {tags: {aks-managed-poolName: {regex: "(?P<pool>.+?)(z[1-3])?"}}}
    unless: {tags: {karpenter.sh_nodepool: "*"}}
    roles: [$(match.pool|slug)]
  # Node auto-provisioning is Karpenter, which names the pool in a tag of its own.
  - name: auto-provisioned-pool
    roles: [$(tags.karpenter.sh_nodepool|slug)]
  - name: role-tag
    roles: [$(tags.node-role)]
