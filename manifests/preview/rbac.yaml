# The least that `rolecall plan --all`, `facts --all` and `status` need in the cluster. Nothing here can write.
# Put your CI job's identity in the group rolecall-preview, or replace the subjects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rolecall-preview
rules:
  # Pods are listed to find those that a change would evict or strand. Their specs may hold secrets in plain variables.
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list]
  # These are listed to find the workloads that would have no node, though they may have no pod now.
  - apiGroups: [apps]
    resources: [daemonsets, deployments, statefulsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [list]
  # In controller mode, status reads the Lease to see whether a controller is at work.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [rolecall]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rolecall-preview
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rolecall-preview}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: rolecall-preview}
