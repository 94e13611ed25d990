cases:
  - name: the CI group is dedicated
    node: {labels: {eks.amazonaws.com/nodegroup: gitlab-worker}}
    expect:
      roles: [gitlab-worker]
      taints: ["node-role.kubernetes.io/gitlab-worker=true:NoSchedule"]
  - name: any other group gets only its role
    node: {labels: {eks.amazonaws.com/nodegroup: Shop}}
    expect:
      roles: [shop]
      taints: []
