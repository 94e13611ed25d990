version: 1
gate: {timeout: 1m}
rules:
  - name: role-tag
    roles: [$(tags.node-role)]
