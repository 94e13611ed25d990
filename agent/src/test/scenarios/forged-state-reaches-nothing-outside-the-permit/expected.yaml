changes: []
problems:
  - 'cannot release label node-role.kubernetes.io/master, since permit does not allow restoring its earlier value "true"'
  - 'cannot release label team, since permit does not cover it and it is not on the owned list'
  - 'cannot release taint node.kubernetes.io/not-ready:NoSchedule'
owned:
  - 'node-role.kubernetes.io/master'
  - 'team'
  - 'node.kubernetes.io/not-ready:NoSchedule'
right: true
