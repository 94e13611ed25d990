# The same, and more roles from the instance's node-role tag. The usual node role may read it, but not Auto Mode's.
version: 1
cloud: aws
rules:
  - name: node-group
    when:
      nodeLabels:
        eks.amazonaws.com/nodegroup: {regex: "(?P<group>.+?)(-([a-z]{2}(-gov)?-[a-z]+-)?[1-9][a-f])?(-[0-9A-Za-z]{26})?"}
    roles: [$(match.group|slug)]
  - name: role-tag
    roles: [$(tags.node-role)]
  - name: dedicated-ci
    when: {roles: gitlab-worker}
    taints: ["node-role.kubernetes.io/gitlab-worker=true:NoSchedule"]
