version: 1
cloud: none
roleValue: "true"
permit:
  labels:
    - node-role.kubernetes.io/*
    - node.kubernetes.io/exclude-from-external-load-balancers
rules:
  - name: single-server
    roles: [worker]
    removeLabels:
      - node-role.kubernetes.io/master
      - node.kubernetes.io/exclude-from-external-load-balancers
