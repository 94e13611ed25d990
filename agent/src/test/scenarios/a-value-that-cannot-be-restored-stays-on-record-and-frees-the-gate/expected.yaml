changes:
  - 'remove taint startup-taint.cluster-autoscaler.kubernetes.io/rolecall:NoSchedule (gate)'
problems:
  - 'cannot release label team, since permit does not allow restoring its earlier value "original"; widen permit'
owned: [team]
right: true
