version: 1
cloud: aws # RKE2's providerID says rke2://, even on EC2
aws: {tags: api}
roleValue: "true"
permit:
  taints: [CriticalAddonsOnly]
  effects: [NoExecute]
rules:
  - name: role-tag
    required: true
    roles: [$(tags.Role)]
  - name: dedicated-servers
    when: {roles: server}
    taints: ["CriticalAddonsOnly=true:NoExecute"]
