version: 1
cloud: none
roleValue: "true"
rules:
  - name: server
    when: {nodeLabels: {node-role.kubernetes.io/control-plane: "*"}}
    taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
  - name: agents
    unless: {nodeLabels: {node-role.kubernetes.io/control-plane: "*"}}
    roles: [worker]
