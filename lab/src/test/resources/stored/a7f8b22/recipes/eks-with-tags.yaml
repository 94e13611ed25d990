# The same, and more roles from the instance's node-role tag. The stock node role may read it.
version: 1
cloud: aws
rules:
  - name: node-group
    roles: [$(nodeLabels.eks.amazonaws.com/nodegroup|slug)]
  - name: role-tag
    roles: [$(tags.node-role)]
  - name: dedicated-ci
    when: {roles: gitlab-worker}
    taints: ["node-role.kubernetes.io/gitlab-worker=true:NoSchedule"]
