kind: Node
metadata:
  name: node-1
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels: {team: a}
  annotations:
    rolecall.io/owned: team,dedicated:NoExecute
    rolecall.io/state: >-
      {"version": 1, "labels": {"team": {"rule": "x", "value": "a", "previous": null, "instance": "rolecall"}},
      "taints": {"dedicated:NoExecute": {"rule": "x", "value": "", "previous": null, "instance": "rolecall"}}}
spec:
  taints: [{key: dedicated, effect: NoExecute}]
