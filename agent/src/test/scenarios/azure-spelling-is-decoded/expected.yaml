changes:
  - 'add label example.com/my_key=v_1 (autoscaler)'
  - 'add taint dedicated=ci:NoSchedule (autoscaler)'
  - 'remove taint startup-taint.cluster-autoscaler.kubernetes.io/rolecall:NoSchedule (gate)'
problems: []
right: true
