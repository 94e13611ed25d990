changes:
  - 'remove label old=x (base)'
  - 'remove taint startup-taint.cluster-autoscaler.kubernetes.io/rolecall:NoSchedule (gate)'
problems: ['cannot read tag team']
owned: [team]
right: true
