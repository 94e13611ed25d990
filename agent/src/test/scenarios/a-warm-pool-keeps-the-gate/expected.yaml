changes:
  - 'add label node-role.kubernetes.io/worker= (role-tag)'
problems: []
right: false
