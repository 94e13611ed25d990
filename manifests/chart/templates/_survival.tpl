{{/*
The controller's tolerations and affinity, as YAML. Besides what the values give, they let it outlive its own mistakes, since only
a controller that runs can take back a taint that it has put on every node.
*/}}
{{- define "rolecall.controllerSurvival" -}}
{{- $bounds := include "rolecall.bounds" . | fromJson -}}
{{- $given := .Values.controller.tolerations | default list -}}

{{- /* It has to start while every node is gated. */ -}}
{{- $tolerations := prepend $given (dict "key" $bounds.gate "operator" "Exists") -}}

{{- /*
It stays under every NoExecute taint, since the rules that undo one need not name it. Kubernetes goes by the first toleration
that matches a taint, so these three still move it off a node that has failed, unless the values tolerate one of them for good.
The admission plugin PodTolerationRestriction drops them beside the one for every taint, which is why that can be turned off.
*/ -}}
{{- range $key, $seconds := dict "not-ready" 300 "unreachable" 300 "out-of-service" 0 -}}
{{- $tolerations = append $tolerations (dict "key" (print "node.kubernetes.io/" $key) "operator" "Exists" "effect" "NoExecute" "tolerationSeconds" $seconds) -}}
{{- end -}}
{{- $everyNoExecute := ne (toString .Values.controller.tolerateEveryNoExecute) "false" -}}
{{- if $everyNoExecute -}}
{{- $tolerations = append $tolerations (dict "operator" "Exists" "effect" "NoExecute") -}}
{{- end -}}

{{- /*
Tolerating every NoSchedule taint would put it on cordoned nodes, so it tolerates those that the rules file names. It still
prefers a node without the label of the same name, which is how a dedicated role looks.
*/ -}}
{{- $keyPattern := "(?:[a-z0-9](?:[-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?" -}}
{{- $keys := list -}}
{{- range $bounds.taints -}}
{{- if and (kindIs "string" .) (regexMatch (printf "^%s$" $keyPattern) (toString .)) -}}
{{- $keys = append $keys . -}}
{{- end -}}
{{- end -}}
{{- $text := regexReplaceAll "(?m)(^|\\s)#.*$" (include "rolecall.rules" .) "" -}}
{{- range regexFindAll (printf "[\\s\"'\\[,]%s(?:=(?:\\$\\([^)]*\\)|[^\\s:,\"'])*)?:%s" $keyPattern (ternary "NoSchedule" "No(?:Schedule|Execute)" $everyNoExecute)) $text -1 -}}
{{- $keys = append $keys (regexFind $keyPattern .) -}}
{{- end -}}
{{- $affinity := deepCopy (.Values.controller.affinity | default dict) -}}
{{- $controlPlaneRoles := (include "rolecall.builtIn" . | fromJson).controlPlaneRoles -}}
{{- range $keys | uniq | sortAlpha -}}
{{- if not (hasPrefix "node.kubernetes.io/" .) -}}
{{- $tolerations = append $tolerations (dict "key" . "operator" "Exists" "effect" "NoSchedule") -}}
{{- if not $everyNoExecute -}}
{{- $tolerations = append $tolerations (dict "key" . "operator" "Exists" "effect" "NoExecute") -}}
{{- end -}}
{{- end -}}
{{- if not (and (hasPrefix "node-role.kubernetes.io/" .) (has (base .) $controlPlaneRoles)) -}}
{{- $nodes := $affinity.nodeAffinity | default dict -}}
{{- $avoid := dict "weight" 100 "preference" (dict "matchExpressions" (list (dict "key" . "operator" "DoesNotExist"))) -}}
{{- $_ := set $nodes "preferredDuringSchedulingIgnoredDuringExecution" (append ($nodes.preferredDuringSchedulingIgnoredDuringExecution | default list) $avoid) -}}
{{- $_ = set $affinity "nodeAffinity" $nodes -}}
{{- end -}}
{{- end -}}
{{- dict "tolerations" $tolerations "affinity" $affinity | toYaml -}}
{{- end }}
