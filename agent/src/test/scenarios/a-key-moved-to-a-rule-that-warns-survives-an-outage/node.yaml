kind: Node
metadata:
  name: node-1
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels: {team: a, old: x}
  annotations:
    rolecall.io/state: >-
      {"version": 1, "labels": {"team": {"rule": "base", "value": "a", "previous": null},
      "old": {"rule": "base", "value": "x", "previous": null}}}
spec:
  taints: [{key: startup-taint.cluster-autoscaler.kubernetes.io/rolecall, effect: NoSchedule}]
