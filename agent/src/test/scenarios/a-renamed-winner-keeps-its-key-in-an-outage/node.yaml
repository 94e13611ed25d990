kind: Node
metadata:
  name: node-1
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels: {team: a}
  annotations:
    rolecall.io/state: >-
      {"version": 1, "labels": {"team": {"rule": "old-name", "value": "a", "previous": null}}}
