{{- /* No object here has an Argo CD wave: a later wave waits for healthy pods, and so would keep a bad rollout from being reverted. */}}
{{- /* In a dry run, or with no controller running, nothing would lift the gate. */}}
{{- $isStopped := and (include "rolecall.isController" .) (eq (int (.Values.controller | default dict).replicas) 0) }}
{{- if and (include "rolecall.enabled" .) .Values.injectGate (not .Values.dryRun) (not $isStopped) }}
{{- $name := printf "%s-gate" (include "rolecall.clusterName" .) }}
{{- $key := (include "rolecall.bounds" . | fromJson).gate }}
{{- /* The apiserver would refuse every new Node that got a taint with an invalid key. */}}
{{- $label := "[a-z0-9]([a-z0-9-]*[a-z0-9])?" }}
{{- if or (gt (len (dir $key)) 253) (not (regexMatch (printf "^(%s(\\.%s)*/)?[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?$" $label $label) $key)) }}
{{- fail (printf "gate.taint is %q, which is not a taint's key; give the key alone, with no value or effect" $key) }}
{{- end }}
{{- $gate := toJson $key }}
{{- $api := include "rolecall.mutatingPolicyApi" . }}
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  {{- include "rolecall.matching" (list "[CREATE]" "[nodes]") | nindent 2 }}
  matchConditions:
    - name: served-by-rolecall
      expression: >-
        {{- include "rolecall.serves" . | nindent 8 }}
    # These NodePools cannot be told to expect the gate, so Karpenter would launch another node for each one that has it.
    - name: not-in-a-built-in-pool-of-eks-auto-mode
      expression: >-
        object.metadata.?labels[?"eks.amazonaws.com/compute-type"].orValue("") != "auto" ||
        !(object.metadata.?labels[?"karpenter.sh/nodepool"].orValue("") in ["general-purpose", "system"])
    - name: not-yet-gated
      expression: >-
        !object.spec.?taints.orValue([]).exists(t, t.key == {{ $gate }} && t.effect != "PreferNoSchedule")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          has(object.spec.taints)
          ? [JSONPatch{op: "add", path: "/spec/taints/-", value: {"key": {{ $gate }}, "effect": "NoSchedule"}}]
          : [JSONPatch{op: "add", path: "/spec/taints", value: [{"key": {{ $gate }}, "effect": "NoSchedule"}]}]
---
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
{{- if lookup "v1" "Namespace" "" "kube-system" }}
---
# Helm would delete the binding only after the pods that lift the gate. But before it runs a hook, it deletes any object of
# the hook's name. So this hook, which binds nothing, takes the real binding away first. It is left out when there is no
# cluster, as in `helm template`, since other tools would take it for a second version of that binding.
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  policyName: {{ $name }}-stopped
{{- end }}
{{- end }}

{{/* The version of the API for mutating policies that the cluster serves. */}}
{{- define "rolecall.mutatingPolicyApi" -}}
{{- $found := "" -}}
{{- range list "v1alpha1" "v1beta1" "v1" -}}
{{- if $.Capabilities.APIVersions.Has (printf "admissionregistration.k8s.io/%s/MutatingAdmissionPolicy" .) }}{{ $found = . }}{{ end -}}
{{- end -}}
{{- /* With no list of the cluster's kinds, go by its version. Helm assumes 1.36.0 when it is told none, which proves nothing. */ -}}
{{- if not (or $found (.Capabilities.APIVersions.Has "v1/Node")) -}}
{{- range list (list ">=1.32.0-0" "v1alpha1") (list ">=1.34.0-0" "v1beta1") (list ">=1.36.1-0" "v1") -}}
{{- if semverCompare (first .) $.Capabilities.KubeVersion.Version }}{{ $found = last . }}{{ end -}}
{{- end -}}
{{- end -}}
{{- if not $found -}}
{{- fail "injectGate needs MutatingAdmissionPolicy, which this cluster does not serve. It is on by default from Kubernetes 1.36, and behind a feature gate from 1.32. Without it, have the kubelet register with the gate." -}}
{{- end -}}
admissionregistration.k8s.io/{{ $found }}
{{- end }}
