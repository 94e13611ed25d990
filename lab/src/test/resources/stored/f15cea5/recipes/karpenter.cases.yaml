cases:
  - name: a spot GPU node is dedicated
    metadata: {lifecycle: spot}
    node: {labels: {karpenter.sh/nodepool: gpu}}
    expect:
      roles: [gpu, spot]
      taints: ["node-role.kubernetes.io/gpu=true:NoSchedule"]
  - name: a node that Karpenter did not launch gets nothing
    metadata: {lifecycle: spot}
    expect:
      roles: []
