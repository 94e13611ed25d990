{{- if and (include "rolecall.enabled" .) (include "rolecall.isController" .) }}
{{- $namespace := include "rolecall.namespace" . }}
{{- $placement := include "rolecall.placement" . | fromYaml }}
{{- /* Two replicas on one node would fail together, and on the host's network would want the same port. */}}
{{- $apart := dict "topologyKey" "kubernetes.io/hostname" "labelSelector" (dict "matchLabels" (include "rolecall.selector" . | fromYaml)) }}
{{- $spread := dict "podAntiAffinity" (dict "requiredDuringSchedulingIgnoredDuringExecution" (list $apart)) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rolecall-controller
  namespace: {{ $namespace }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.controller.replicas }}
  selector:
    matchLabels: {{- include "rolecall.selector" . | nindent 6 }}
  minReadySeconds: {{ .Values.minReadySeconds }}
  # A new pod may need the very node that an old one is on.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    {{- include "rolecall.daemonMetadata" . | nindent 4 }}
    spec:
      serviceAccountName: {{ include "rolecall.serviceAccount" . | quote }}
      priorityClassName: {{ .Values.controller.priorityClassName | quote }}
      terminationGracePeriodSeconds: 5
      tolerations: {{- toYaml $placement.tolerations | nindent 8 }}
      affinity: {{- merge ($placement.affinity | default dict) $spread | toYaml | nindent 8 }}
      {{- include "rolecall.daemonPod" . | nindent 6 }}
          args:
            - controller
            {{- include "rolecall.daemonFlags" . | nindent 12 }}
            {{- with .Values.controller.selector }}
            - {{ printf "--selector=%s" . | quote }}
            {{- end }}
          {{- include "rolecall.daemonContainer" . | nindent 10 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rolecall-controller
  namespace: {{ $namespace }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "rolecall.selector" . | nindent 6 }}
---
# The first leader creates the Lease. RBAC cannot limit that to one name, but it can the rest.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rolecall-controller
  namespace: {{ $namespace }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [rolecall]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rolecall-controller
  namespace: {{ $namespace }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rolecall-controller
subjects:
  - kind: ServiceAccount
    name: {{ include "rolecall.serviceAccount" . | quote }}
    namespace: {{ $namespace }}
{{- end }}
