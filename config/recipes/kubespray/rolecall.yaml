version: 1
rules:
  - name: worker-on-aws
    when: {tags: {kubespray-role: "*kube_node*"}}
    roles: [worker]
  - name: worker-on-azure
    when: {tags: {roles: "*kube_node*"}}
    roles: [worker]
  - name: worker-by-terraform
    when: {tags: {Role: worker}}
    roles: [worker]
  - name: etcd # only on a node that kubeadm has already made a control plane
    when:
      nodeLabels: {node-role.kubernetes.io/control-plane: "*"}
      tags: {kubespray-role: "*etcd*"}
    roles: [etcd]
