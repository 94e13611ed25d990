cases:
  - name: the pool's name, its attribute and its being spot are all roles
    tags: {node-role: ingress}
    metadata: {lifecycle: spot}
    node: {labels: {cloud.google.com/gke-nodepool: edge}}
    expect:
      roles: [edge, ingress, spot]
  - name: a pool with no attribute has only its name
    node: {labels: {cloud.google.com/gke-nodepool: default-pool}}
    expect:
      roles: [default-pool]
