changes: []
problems:
  - 'cannot release label node-role.kubernetes.io/old, since the record of the value that Rolecall gave it is lost'
owned: [node-role.kubernetes.io/worker]
right: true
