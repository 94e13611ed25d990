{{/* The release's namespace, or rolecall if none was given. */}}
{{- define "rolecall.namespace" -}}
{{- ternary "rolecall" .Release.Namespace (eq .Release.Namespace "default") -}}
{{- end }}

{{/* The name of what lies outside the namespace. */}}
{{- define "rolecall.clusterName" -}}
{{- $namespace := include "rolecall.namespace" . -}}
{{- ternary "rolecall" (printf "rolecall-%s" $namespace) (eq $namespace "rolecall") -}}
{{- end }}

{{- define "rolecall.labels" -}}
app.kubernetes.io/name: rolecall
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "rolecall.selector" -}}
app.kubernetes.io/name: rolecall
app.kubernetes.io/component: agent
{{- end }}

{{- define "rolecall.image" -}}
{{- if .Values.image.digest -}}
{{ .Values.image.repository }}@{{ .Values.image.digest }}
{{- else -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end }}

{{/* The rules file's text. */}}
{{- define "rolecall.rules" -}}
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

{{/* What the agent's pod and the check hook's have in common, down to the start of the container. */}}
{{- define "rolecall.pod" -}}
hostNetwork: {{ .Values.hostNetwork }}
dnsPolicy: Default
enableServiceLinks: false
{{- with .Values.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
nodeSelector: {{- toYaml .Values.nodeSelector | nindent 2 }}
affinity: {{- toYaml .Values.affinity | nindent 2 }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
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
    resources: {{- toYaml .Values.resources | nindent 6 }}
    volumeMounts:
      - name: rules
        mountPath: /etc/rolecall
        readOnly: true
{{- end }}
