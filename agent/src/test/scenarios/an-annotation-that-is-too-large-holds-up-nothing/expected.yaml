changes:
  - 'change label owner=b (owner)'
  - 'remove taint startup-taint.cluster-autoscaler.kubernetes.io/rolecall:NoSchedule (gate)'
problems: ['larger than 4096 bytes']
right: true
