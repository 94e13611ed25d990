changes:
  - 'add label node-role.kubernetes.io/master= (role-tag)'
  - 'remove taint startup-taint.cluster-autoscaler.kubernetes.io/rolecall:NoSchedule (gate)'
problems: []
right: true
