{{/* Not empty unless a parent chart has turned this one off. Helm itself obeys that only if the parent names a condition. */}}
{{- define "rolecall.enabled" -}}
{{- if ne (toString .Values.enabled) "false" }}true{{ end -}}
{{- end }}

{{/* The installation's namespace, or rolecall if none was given. */}}
{{- define "rolecall.namespace" -}}
{{- ternary "rolecall" .Release.Namespace (eq .Release.Namespace "default") -}}
{{- end }}

{{/* The name of what lies outside the namespace. */}}
{{- define "rolecall.clusterName" -}}
{{- $namespace := include "rolecall.namespace" . -}}
{{- ternary "rolecall" (printf "rolecall-%s" $namespace) (eq $namespace "rolecall") -}}
{{- end }}

{{- define "rolecall.labels" -}}
{{- include "rolecall.labelsWith" (list . dict) -}}
{{- end }}

{{/* An object's labels. It takes a list of the root and the object's own labels, which win over commonLabels. */}}
{{- define "rolecall.labelsWith" -}}
{{- $root := first . -}}
{{- $fixed := dict "app.kubernetes.io/name" "rolecall" "app.kubernetes.io/version" $root.Chart.AppVersion -}}
{{- merge $fixed (last . | default dict) ($root.Values.commonLabels | default dict) | toYaml -}}
{{- end }}

{{- define "rolecall.selector" -}}
app.kubernetes.io/name: rolecall
app.kubernetes.io/component: {{ .Values.mode }}
{{- end }}

{{/* Not empty in controller mode. */}}
{{- define "rolecall.isController" -}}
{{- if eq .Values.mode "controller" }}true{{ end -}}
{{- end }}

{{- define "rolecall.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (ternary "rolecall" "rolecall-controller" (empty (include "rolecall.isController" .))) -}}
{{- end }}

{{/* The name by which the apiserver knows that service account. */}}
{{- define "rolecall.user" -}}
system:serviceaccount:{{ include "rolecall.namespace" . }}:{{ include "rolecall.serviceAccount" . }}
{{- end }}

{{/* A string or a whole number as text. Helm reads a number in a values file as a float, which it would print as 2e+07. */}}
{{- define "rolecall.text" -}}
{{- if kindIs "float64" . }}{{ int64 . }}{{ else }}{{ . }}{{ end -}}
{{- end }}

{{/* The lists and defaults that the chart shares with the code, as JSON. */}}
{{- define "rolecall.builtIn" -}}
{{- .Files.Get "built-in.json" -}}
{{- end }}

{{/* What a Node's labels must meet for it to be able to run Rolecall's pods, as a YAML list. */}}
{{- define "rolecall.realMachines" -}}
{{- (include "rolecall.builtIn" . | fromJson).realMachines | toYaml -}}
{{- end }}

{{/* What they must meet besides for its machine to be one that the cloud's API shows. */}}
{{- define "rolecall.cloudMachines" -}}
{{- (include "rolecall.builtIn" . | fromJson).cloudMachines | toYaml -}}
{{- end }}

{{/* The values that place and size this mode's pods, as YAML. */}}
{{- define "rolecall.placement" -}}
{{- if include "rolecall.isController" . -}}
{{- $values := .Values.controller | default dict -}}
{{- if not (and (hasKey $values "replicas") (hasKey $values "selector")) -}}
{{- fail "controller mode needs the chart's own defaults; use --reset-then-reuse-values in place of --reuse-values" -}}
{{- end -}}
{{- merge (include "rolecall.controllerSurvival" . | fromYaml) (pick $values "nodeSelector" "resources") | toYaml -}}
{{- else -}}
{{- pick .Values "tolerations" "nodeSelector" "affinity" "resources" | toYaml -}}
{{- end -}}
{{- end }}

{{- define "rolecall.image" -}}
{{- if .Values.image.digest -}}
{{ .Values.image.repository }}@{{ .Values.image.digest }}
{{- else if contains ":" (.Values.image.repository | splitList "/" | last) -}}
{{- fail (printf "image.repository is %s, which ends in a tag; put that in image.tag" .Values.image.repository) -}}
{{- else -}}
{{ .Values.image.repository }}:{{ include "rolecall.text" (.Values.image.tag | default .Chart.AppVersion) }}
{{- end -}}
{{- end }}

{{/* The rules file's text. */}}
{{- define "rolecall.rules" -}}
{{- if regexMatch "^[^\\s{]+\\.(ya?ml|json)$" (.Values.configFile | default "") -}}
{{- fail (printf "configFile is the name %s, and not that file's text; use --set-file in place of --set" .Values.configFile) -}}
{{- end -}}
{{- /* Helm does not tell which values the user gave, so `config` counts as given if it differs from the one in values.yaml. */ -}}
{{- $default := dict "version" 1 "rules" (list (dict "name" "role-tag" "roles" (list "$(tags.node-role)"))) -}}
{{- if and .Values.configFile .Values.config (ne (toJson .Values.config) (toJson $default)) -}}
{{- fail "both config and configFile are set, perhaps one of them by an earlier upgrade; keep the rules in one, and clear the other with --set configFile= or --set config=null" -}}
{{- end -}}
{{- .Values.configFile | default (toYaml .Values.config) -}}
{{- end }}

{{/* A list of globs and regexes as a CEL string that holds one regular expression. */}}
{{- define "rolecall.pattern" -}}
{{- $patterns := list -}}
{{- range . -}}
{{- if kindIs "map" . -}}
{{- $patterns = append $patterns (printf "(?:%s)" .regex) -}}
{{- else -}}
{{- $patterns = append $patterns (regexQuoteMeta . | replace "\\*" ".*" | replace "\\?" ".") -}}
{{- end -}}
{{- end -}}
{{- printf "^(?:%s)$" (join "|" $patterns) | toJson -}}
{{- end }}

{{/*
What all the chart's pods have in common, down to the start of the container. It takes `root`, and the `volumes` and `mounts`
that this pod has besides the rules. With `ownNetwork` it keeps off the host's. Each pod says for itself where it may run.
*/}}
{{- define "rolecall.pod" -}}
{{- $volumes := .volumes -}}
{{- $mounts := .mounts -}}
{{- $ownNetwork := .ownNetwork -}}
{{- with .root -}}
hostNetwork: {{ and .Values.hostNetwork (not $ownNetwork) }}
dnsPolicy: Default
enableServiceLinks: false
{{- with .Values.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
securityContext:
  runAsNonRoot: true
  {{- if ne (toString .Values.fixedUser) "false" }}
  runAsUser: 65532
  runAsGroup: 65532
  {{- end }}
  seccompProfile:
    type: RuntimeDefault
volumes:
  # The rules are part of the pod, not of a ConfigMap, so each revision keeps its own and a rollback restores them.
  - name: rules
    downwardAPI:
      items:
        - path: rolecall.yaml
          fieldRef:
            fieldPath: metadata.annotations['rolecall.io/rules']
  {{- with $volumes }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
containers:
  - name: rolecall
    image: {{ include "rolecall.image" . | quote }}
    imagePullPolicy: {{ .Values.image.pullPolicy }}
    terminationMessagePolicy: FallbackToLogsOnError
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities:
        drop: [ALL]
    resources: {{- toYaml (include "rolecall.placement" . | fromYaml).resources | nindent 6 }}
    volumeMounts:
      - name: rules
        mountPath: /etc/rolecall
        readOnly: true
      {{- with $mounts }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
{{- end }}
{{- end }}
