version: 1
rules:
  - name: role-tag
    roles: [$(tags.node-role)]
