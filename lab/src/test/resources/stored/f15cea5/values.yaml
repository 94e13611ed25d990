# Values that the chart of f15cea5 accepts, for the controller and with safety. Never edit this.
mode: controller
config:
  safety: {wait: 10m, maxNodes: 3, minNodeAge: 0}
  aws: {warmPools: false}
  verify: {names: host, nameTag: Name, instances: {tags: {kubernetes.io/cluster/shop: "*"}}}
  rules:
    - {name: role-tag, roles: [$(tags.node-role)]}
controller: {replicas: 1, selector: pool!=system}
alerts: {enabled: true, pausedFor: 1h, disruptedNodes: 5, severity: {critical: page, warning: ticket}}
