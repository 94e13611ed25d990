version: 1
cloud: aws
rules:
  - name: node-pool
    roles: [$(nodeLabels.karpenter.sh/nodepool|slug)]
  - name: spot
    when: {nodeLabels: {karpenter.sh/nodepool: "*"}, metadata: {lifecycle: spot}}
    roles: [spot]
  - name: dedicated-gpu # the NodePool lists this taint too
    when: {roles: gpu}
    taints: ["node-role.kubernetes.io/gpu=true:NoSchedule"]
