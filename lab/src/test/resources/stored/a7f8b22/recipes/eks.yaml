# Each node gets its managed node group's name as a role. No cloud API is called, so this needs no IAM.
version: 1
cloud: aws
rules:
  - name: node-group
    roles: [$(nodeLabels.eks.amazonaws.com/nodegroup|slug)]
  - name: dedicated-ci
    when: {roles: gitlab-worker}
    taints: ["node-role.kubernetes.io/gitlab-worker=true:NoSchedule"]
