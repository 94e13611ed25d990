kind: Node
metadata:
  name: node-1
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels: {owner: a}
  annotations:
    rolecall.io/state: >-
      {"version": 1, "labels": {"owner": {"rule": "owner", "value": "a", "previous": null}}}
spec:
  taints: [{key: startup-taint.cluster-autoscaler.kubernetes.io/rolecall, effect: NoSchedule}]
