version: 1
cloud: none # the role is in a kubelet label, not in a tag
permit:
  controlPlaneNodes: [k8s-master-*]
rules:
  - name: azure-role
    roles: [$(nodeLabels.kubernetes.azure.com/role)]
    labels: {kubernetes.io/role: $(nodeLabels.kubernetes.azure.com/role)}
