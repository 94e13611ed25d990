tags:
  k8s.io/cluster-autoscaler/node-template/taint/dedicated: NoSchedule
  k8s.io/cluster-autoscaler/node-template/taint/odd: "a:b:NoSchedule"
  k8s.io/cluster-autoscaler/node-template/taint/other: ":NoSchedule"
