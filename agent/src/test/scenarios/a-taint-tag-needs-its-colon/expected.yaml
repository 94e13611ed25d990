changes:
  - 'add taint other:NoSchedule (autoscaler)'
problems:
  - 'so the Cluster Autoscaler will not see it; write ":NoSchedule"'
  - '"a:b:NoSchedule", which is not value:Effect'
right: false
