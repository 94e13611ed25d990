cases:
  - name: a control-plane node that also works and runs etcd
    tags: {kubespray-role: "kube_control_plane, etcd, kube_node"}
    node: {labels: {node-role.kubernetes.io/control-plane: ""}}
    expect:
      roles: [control-plane, etcd, worker]
  - name: a worker on Azure
    metadata: {cloud: azure}
    tags: {roles: kube_node}
    expect:
      roles: [worker]
