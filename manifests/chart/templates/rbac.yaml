{{- if include "rolecall.enabled" . }}
{{- $namespace := include "rolecall.namespace" . }}
{{- $name := include "rolecall.clusterName" . }}
{{- if and .Values.movable (not .Values.admissionPolicy.enabled) }}
{{- fail "movable grants Events in every namespace, and needs admissionPolicy.enabled to confine that; turn one of them the other way" }}
{{- end }}
{{- if eq (include "rolecall.serviceAccount" .) "default" }}
{{- fail "serviceAccount.name is default, which would give Rolecall's rights to every pod that names no account; choose another name" }}
{{- end }}
{{- if ne (toString .Values.serviceAccount.create) "false" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "rolecall.serviceAccount" . | quote }}
  namespace: {{ $namespace }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
---
# These rules cannot say "its own Node", or "only these keys". For writes, the admission policy does.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, patch]
  {{- if .Values.movable }}
  # A Node's Events are kept in the default namespace, but a Role there would be moved along. The policy keeps them there.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # This grants nothing. It marks the role's holders, and the policy confines whoever has the mark, under any name.
  - apiGroups: [rolecall.io]
    resources: [confinements]
    resourceNames: [{{ $name }}]
    verbs: [obey]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $name }}
subjects: {{- include "rolecall.subject" . | nindent 2 }}
{{- if not .Values.movable }}
---
# A Node's Events are kept in the default namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: default
  labels: {{- include "rolecall.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: default
  labels: {{- include "rolecall.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $name }}
subjects: {{- include "rolecall.subject" . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "rolecall.subject" -}}
{{- if and .Values.admissionPolicy.enabled (not .Values.movable) -}}
# This is the service account, spelt as the policy spells it. kustomize rewrites neither name, so an account that it moves
# out of the policy's reach loses its rights too. To move Rolecall, use the kustomize base.
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: {{ include "rolecall.user" . }}
{{- else -}}
- kind: ServiceAccount
  name: {{ include "rolecall.serviceAccount" . | quote }}
  namespace: {{ include "rolecall.namespace" . }}
{{- end -}}
{{- end }}
