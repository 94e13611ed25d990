version: 1
cloud: gce
rules:
  - name: pool-name
    roles: [$(nodeLabels.cloud.google.com/gke-nodepool|slug)]
  - name: role-attribute
    roles: [$(tags.node-role)]
  - name: spot
    when: {metadata: {lifecycle: spot}}
    roles: [spot]
