changes:
  - 'add label at=lab-l (slugs)'
  - 'add label edge=rg (slugs)'
  - 'add label long=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-4c82edda89 (slugs)'
  - 'remove taint startup-taint.cluster-autoscaler.kubernetes.io/rolecall:NoSchedule (gate)'
problems: []
right: true
