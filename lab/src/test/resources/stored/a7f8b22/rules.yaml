# A rules file that the first release (a7f8b22) accepts, with every field that it has. Never edit this.
version: 1
cloud: aws
aws: {tags: auto, groupTags: false}
azure: {tags: imds, groupTags: no}
refresh: {metadata: 1m, api: 30m}
gate: {taint: startup-taint.cluster-autoscaler.kubernetes.io/rolecall, timeout: 1h}
roleValue: true
permit:
  labels: [node-role.kubernetes.io/*, example.com/*]
  <<: {taints: example.com/*, effects: [NoSchedule], controlPlaneNodes: []}
rules:
  - name: role-tag
    required: yes
    roles: $(tags.node-role)
  - name: dedicate
    when: {roles: gpu, metadata: {lifecycle: spot}, nodeName: "*"}
    unless: {tags: {env: prod}, nodeLabels: {pool: shared}}
    labels: {example.com/team: $(tags.Team|slug)}
    taints: ["example.com/dedicated=true:NoSchedule"]
    removeLabels: [example.com/legacy]
  - name: import
    import: {labelPrefix: l/, taintPrefix: t/}
