# A parent chart can name rolecall.enabled as its condition. The pods then go in the parent's namespace, or in rolecall if
# that is default.

# agent: a pod on every node, which needs no cloud credentials for tags that the metadata service shows.
# controller: two pods for the whole cluster, whose roles root on a node cannot forge. It needs the cloud's API.
mode: agent

# The rules file, as a map. Helm reads it as YAML 1.1, so quote values such as "yes" and "1.10".
config:
  version: 1
  rules:
    - name: role-tag
      roles: [$(tags.node-role)]

# The rules file as text: --set-file configFile=rolecall.yaml. Set this or `config`, and not both. It must be in
# UTF-8, and the chart refuses a file whose `permit` Helm would read differently.
configFile: ""

# Log what would change, and write nothing. The gate is not lifted.
dryRun: false

# Adds the gate to each new Node that Rolecall will serve, so that no launch template needs it. It needs
# MutatingAdmissionPolicy, which is on by default from Kubernetes 1.36. It does nothing while dryRun is on. It goes by the
# labels and taints that a Node registers with. Plain `helm template` assumes v1beta1, so from 1.36 give that command
# --api-versions admissionregistration.k8s.io/v1/MutatingAdmissionPolicy.
injectGate: false

# The apiserver's own address, such as https://api.example.com:6443. Without it the agent uses the ClusterIP,
# which does not work until kube-proxy or its replacement runs on the node.
apiServer: ""

# The node's network needs no CNI, and reaches IMDS with a hop limit of 1.
hostNetwork: true

# Probes and metrics. With hostNetwork, this port must be free on every node.
port: 9790

# The address on which that port listens; empty for all of them. 127.0.0.1 keeps it off the network, and so away from
# Prometheus too. $(POD_IP) is the pod's own address, which with hostNetwork is the node's.
listenAddress: ""

# Restarts an agent whose loop is stuck. It also restarts one whose port is taken, so turn it off if that can happen.
livenessProbe:
  enabled: true

# text or json
logFormat: text

# The image that you built from the Dockerfile and pushed. A published chart already names its version's image.
image:
  repository: rolecall
  tag: "" # the default is the chart's appVersion
  digest: "" # wins over the tag
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Confines each agent to its own Node and to `permit`. It needs Kubernetes 1.30. Without it, every agent's token can edit every Node.
admissionPolicy:
  enabled: true

# Set this if kustomize, or any other tool, is going to move or rename what the chart renders. The policy then knows the
# service account by its rights, under any name. Without it, an account that is moved gets no rights.
movable: false

# Runs `rolecall check` on the new rules before a Helm upgrade or an Argo CD sync changes anything.
checkHook:
  enabled: true
  # By default it runs where Rolecall's own pods do, if it can.
  nodeSelector: {}
  # By default it has the agent's tolerations, so that no taint can keep it from running.
  tolerations: []

namespace:
  # Renders the Namespace wherever Helm does not manage it another way.
  create: true
  # Whether to give it the Pod Security level that the pods need, which then holds for every pod in it.
  # auto does so only if it is named rolecall, or starts with rolecall-. The other values are true and false.
  setPodSecurity: auto

# Runs the pods as the user and group 65532. OpenShift chooses those itself, so set this to false there.
fixedUser: true

# On OpenShift, the SecurityContextConstraints that the service account may use. hostNetwork needs hostnetwork-v2.
grantSCC: ""

# GKE admits a pod with a system priority class only in a namespace that has a quota for that class. This makes one, which
# is far larger than any fleet.
resourceQuota:
  enabled: true

serviceAccount:
  # Set this to false if something else makes the account. Give it to nothing but Rolecall's pods.
  create: true
  # The default is rolecall, or rolecall-controller in controller mode. If an upgrade that renames it fails half way, roll
  # back, since the new name may have rights and no policy.
  name: ""
  annotations: {}

# Labels for every object and pod.
commonLabels: {}

extraEnv: []
# Volumes for the agent's or the controller's pods, such as one with the certificates that AWS_CA_BUNDLE names.
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
podLabels: {}
minReadySeconds: 10

# From here to `affinity`, the values are the agent's. The controller has its own, under `controller`.
# The limit leaves room for a command beside the agent, as `kubectl exec ... rolecall plan` starts, or for the image with a JVM.
# A CPU limit would only lengthen the start, during which the node is gated.
resources:
  requests:
    cpu: 5m
    memory: 55Mi
  limits:
    memory: 192Mi

# A pod becomes ready once its node has all that the rules ask for. So a rollout of rules that cannot be decided stops
# after this many nodes.
maxUnavailable: 10%

# As in a DaemonSet, or only its type, such as OnDelete. The default is a rolling update with the maxUnavailable above.
updateStrategy:

priorityClassName: system-node-critical
nodeSelector:
  kubernetes.io/os: linux
tolerations:
  - operator: Exists
# Fargate, virtual and Autopilot nodes cannot run the agent. EKS hybrid nodes, HyperPod nodes and those that the controller of
# Azure or GKE does not manage have no tags for it to read, and a pod that is never ready would use up maxUnavailable. Rules
# that read no tags or metadata can run on these latter kinds: take their entries out.
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions:
            - key: eks.amazonaws.com/compute-type
              operator: NotIn
              values: [fargate, hybrid]
            - key: type
              operator: NotIn
              values: [virtual-kubelet]
            - key: cloud.google.com/autopilot-managed-node
              operator: NotIn
              values: ["true"]
            - key: sagemaker.amazonaws.com/compute-type
              operator: NotIn
              values: [hyperpod]
            - key: kubernetes.azure.com/managed
              operator: NotIn
              values: ["false"]
            - key: cloud.google.com/gke-unmanaged-node
              operator: NotIn
              values: ["true"]

controller:
  # Each needs a node of its own, so use 1 if only one node can run them.
  replicas: 2
  # A label selector for the Nodes to serve. A kubelet can set most labels, so it could leave the selection.
  selector: ""
  # The heap may grow to three quarters of the memory limit, or to half of it in the image with a JVM.
  resources:
    requests:
      cpu: 20m
      memory: 192Mi
    limits:
      memory: 384Mi
  priorityClassName: system-cluster-critical
  # Root on a node that runs the controller has its token. Name the nodes that you trust here to pin it to them.
  # The taints that your rules set do not keep it off a node.
  nodeSelector:
    kubernetes.io/os: linux
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
              - {key: type, operator: NotIn, values: [virtual-kubelet]}
              - {key: cloud.google.com/autopilot-managed-node, operator: NotIn, values: ["true"]}
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          preference:
            matchExpressions:
              - {key: node-role.kubernetes.io/control-plane, operator: Exists}
  # These let it start before there is a CNI or a cloud controller. So that its own mistake cannot stop it, it also always
  # tolerates the gate, NoExecute taints, and the NoSchedule taints that the rules name. It does not tolerate everything, as
  # the agent does, since it has to leave a node that is drained or unreachable. It stays on one that is only not ready, as
  # every node is until it has a CNI.
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists}
    - {key: node-role.kubernetes.io/master, operator: Exists}
    - {key: node-role.kubernetes.io/etcd, operator: Exists}
    - {key: CriticalAddonsOnly, operator: Exists}
    - {key: node.kubernetes.io/not-ready, operator: Exists}
    - {key: node.kubernetes.io/network-unavailable, operator: Exists}
    - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists}
    - {key: node.cilium.io/agent-not-ready, operator: Exists}
  # With false it tolerates only the NoExecute taints that the rules or their permit name outright. Set that on AKS and
  # OpenShift, which merge a pod's tolerations, so that it would otherwise stay on an unreachable node.
  tolerateEveryNoExecute: true

# Both need the Prometheus Operator, and the labels that your Prometheus selects. For kube-prometheus-stack, give both
# labels: {release: NAME}, with the name of that stack's Helm release. rolecall doctor checks this. The alerts go by the
# label namespace, so give that to metrics that you scrape in another way.
podMonitor:
  enabled: false
  interval: 60s
  labels: {}
alerts:
  enabled: false
  gatedFor: 10m
  # A pause that lasts longer than this may have been forgotten.
  pausedFor: 4h
  # There is an alert when more nodes than this have a disruptive change within 15 minutes with no approval.
  disruptedNodes: 2
  # One severity for every alert, or a map that renames the two in use, such as {critical: page, warning: ticket}.
  severity:
  labels: {}

# A Grafana dashboard, as a ConfigMap with the label by which Grafana's usual sidecar finds it.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"
  annotations: {}
