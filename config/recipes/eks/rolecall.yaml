# Each node gets its managed node group's name as a role. No cloud API is called, so this needs no IAM.
version: 1
cloud: aws
rules:
  # Groups that differ only by a zone at the end, such as web-1a and web-us-east-1b, share one role. What Terraform
  # adds to a name is dropped too, since it changes whenever the group is replaced.
  - name: node-group
    when:
      nodeLabels:
        eks.amazonaws.com/nodegroup: {regex: "(?P<group>.+?)(-([a-z]{2}(-gov)?-[a-z]+-)?[1-9][a-f])?(-[0-9A-Za-z]{26})?"}
    roles: [$(match.group|slug)]
  - name: dedicated-ci
    when: {roles: gitlab-worker}
    taints: ["node-role.kubernetes.io/gitlab-worker=true:NoSchedule"]
