cases:
  - name: a tag adds a role, and can dedicate the node
    tags: {node-role: gitlab-worker}
    node: {labels: {eks.amazonaws.com/nodegroup: shop}}
    expect:
      roles: [gitlab-worker, shop]
      taints: ["node-role.kubernetes.io/gitlab-worker=true:NoSchedule"]
