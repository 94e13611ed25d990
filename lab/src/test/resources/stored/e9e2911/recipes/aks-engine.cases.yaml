cases:
  - name: a master gets both kinds of role
    node: {name: k8s-master-0, labels: {kubernetes.azure.com/role: master}}
    expect:
      roles: [master]
      labels: {kubernetes.io/role: master}
  - name: a node with another name cannot claim to be a master
    node: {name: k8s-pool-0, labels: {kubernetes.azure.com/role: master}}
    expect:
      roles: []
      undecided: [azure-role]
