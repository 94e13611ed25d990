{{- if and (include "rolecall.enabled" .) (.Values.dashboard | default dict).enabled }}
{{- $namespace := include "rolecall.namespace" . }}
{{- $source := dict "type" "prometheus" "uid" "${datasource}" }}
{{- $panels := list }}
{{- $x := 0 }}
{{- $y := 0 }}
{{- range $index, $panel := (.Files.Get "dashboard.yaml" | replace "NAMESPACE" $namespace | fromYaml).panels }}
{{- if or (not $panel.controllerOnly) (include "rolecall.isController" $) }}
{{- /* Over a range of time, a number would go on showing its last value after every pod has gone. */}}
{{- $isNumber := eq $panel.type "stat" }}
{{- $targets := list }}
{{- range $legend, $query := $panel.queries }}
{{- $targets = append $targets (dict "refId" (printf "Q%d" (len $targets)) "legendFormat" $legend "expr" $query "datasource" $source "instant" $isNumber "range" (not $isNumber)) }}
{{- end }}
{{- $size := ternary (dict "w" 4 "h" 4) (dict "w" 12 "h" 8) $isNumber }}
{{- $defaults := dict "min" 0 "unit" ($panel.unit | default "short") }}
{{- if $isNumber }}
{{- $steps := list (dict "color" "green" "value" nil) (dict "color" ($panel.colorAboveZero | default "green") "value" 1) }}
{{- $_ := set $defaults "thresholds" (dict "mode" "absolute" "steps" $steps) }}
{{- end }}
{{- $panels = append $panels (merge
      (dict "id" (add1 $index) "datasource" $source "targets" $targets "gridPos" (merge (dict "x" $x "y" $y) $size) "fieldConfig" (dict "defaults" $defaults))
      (pick $panel "title" "description" "type")) }}
{{- $x = mod (add $x $size.w) 24 }}
{{- if eq $x 0 }}{{ $y = add $y $size.h }}{{ end }}
{{- end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: rolecall-dashboard
  namespace: {{ $namespace }}
  labels: {{- include "rolecall.labelsWith" (list . .Values.dashboard.labels) | nindent 4 }}
  {{- with .Values.dashboard.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ include "rolecall.clusterName" . }}.json: |
    {{- dict
          "uid" (printf "rolecall-%s" (sha256sum $namespace | trunc 12))
          "title" (printf "Rolecall (%s)" $namespace)
          "schemaVersion" 39
          "time" (dict "from" "now-6h" "to" "now")
          "templating" (dict "list" (list (dict "name" "datasource" "label" "Prometheus" "type" "datasource" "query" "prometheus")))
          "panels" $panels
        | toPrettyJson | nindent 4 }}
{{- end }}
