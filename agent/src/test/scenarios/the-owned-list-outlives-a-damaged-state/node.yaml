kind: Node
metadata:
  name: node-1
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels: {node-role.kubernetes.io/worker: "", node-role.kubernetes.io/old: ""}
  annotations:
    rolecall.io/owned: node-role.kubernetes.io/old,node-role.kubernetes.io/worker
    rolecall.io/state: damaged
