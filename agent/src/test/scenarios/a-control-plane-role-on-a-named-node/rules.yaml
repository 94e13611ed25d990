version: 1
permit: {controlPlaneNodes: [node-*]}
rules:
  - name: role-tag
    roles: [$(tags.node-role)]
