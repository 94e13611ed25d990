version: 1
cloud: azure
rules:
  - name: pool-name
    roles: [$(tags.aks-managed-poolName|slug)]
  - name: role-tag
    roles: [$(tags.node-role)]
