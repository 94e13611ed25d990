{{/*
The permit, the gate's key and whether `safety` is on, as JSON, with the agent's defaults filled in.

The policy is made from these, so they must be exactly what the agent reads. But Helm reads YAML 1.1 and the agent reads
YAML 1.2. So each construct on which they differ is first disguised as ordinary text, with the character U+E000, and is
then either read as the agent reads it or refused.
*/}}
{{- define "rolecall.bounds" -}}
{{- $text := include "rolecall.rules" . -}}
{{- if regexMatch "[\\x00\\x{2028}\\x{2029}\\x{E000}]" $text -}}
{{- fail "the rules file is not UTF-8, or has one of the characters U+2028, U+2029 and U+E000; save it as plain UTF-8 text" -}}
{{- end -}}
{{- /* Helm reads the first document, and the agent the first that is not empty. */ -}}
{{- $text = regexReplaceAll "^\\x{FEFF}?(?:(?:---|\\.\\.\\.)?(?:[ \\t]+(?:#[^\\r\\n]*)?)?[\\r\\n]|#[^\\r\\n]*[\\r\\n])*" $text "" -}}
{{- /* Helm lets a merge override the keys before it, and takes Null and NULL for null. */ -}}
{{- $text = $text | replace "<<" "<\ue000<" | replace "Null" "N\ue000ull" | replace "NULL" "N\ue000ULL" -}}
{{- /* Helm ends a line at U+0085, even in a comment. No key can hold it, or the character that replaces it. */ -}}
{{- $text = replace "\u0085" "\ufffd" $text -}}
{{- /* Helm obeys tags such as !!binary, which the agent ignores, and it ends an anchor's name sooner. */ -}}
{{- $text = regexReplaceAll "!|&[\\w-]+[?:%@`]" $text "\ue000!" -}}

{{- $parsed := fromYaml $text -}}
{{- if or (hasKey $parsed "Error") (not $parsed) -}}
{{- fail (printf "Helm cannot read the rules file; run rolecall check on it, remove any YAML tags, and put globs in quotes (%s)" ($parsed.Error | default "its first document is empty")) -}}
{{- end -}}
{{- $config := include "rolecall.merged" $parsed | fromJson -}}
{{- $permit := include "rolecall.merged" $config.permit | fromJson -}}
{{- $gate := include "rolecall.merged" $config.gate | fromJson -}}

{{- $bounds := (include "rolecall.builtIn" . | fromJson).defaultBounds -}}
{{- range $field, $value := omit $permit "gate" -}}
{{- if not (kindIs "invalid" $value) -}}
{{- $globs := list -}}
{{- range ternary $value (list $value) (kindIs "slice" $value) -}}
{{- if kindIs "map" . -}}
{{- $regex := include "rolecall.scalar" (list (printf "permit.%s" $field) (include "rolecall.merged" . | fromJson).regex) -}}
{{- /* A regex that is not valid both alone and in brackets could break out of them in the policy, so either fails here. */ -}}
{{- $_ := list (mustRegexMatch $regex "") (mustRegexMatch (printf "(?:%s)" $regex) "") -}}
{{- $globs = append $globs (dict "regex" $regex) -}}
{{- else -}}
{{- $globs = append $globs (include "rolecall.scalar" (list (printf "permit.%s" $field) .)) -}}
{{- end -}}
{{- end -}}
{{- $_ := set $bounds $field $globs -}}
{{- end -}}
{{- end -}}
{{- if not (kindIs "invalid" $gate.taint) -}}
{{- $_ := set $bounds "gate" (include "rolecall.scalar" (list "gate.taint" $gate.taint)) -}}
{{- end -}}
{{- $_ := set $bounds "safety" (not (has (lower (toString $config.safety)) (list "false" "off" "no"))) -}}
{{- toJson $bounds -}}
{{- end }}

{{/* A map as JSON, with its merge (<<) applied as the agent applies it: the map's own keys win, then the earlier merge. */}}
{{- define "rolecall.merged" -}}
{{- $result := dict -}}
{{- $merges := list -}}
{{- if kindIs "map" . -}}
{{- range $key, $value := . -}}
{{- if contains "\ue000!" $key -}}
{{- fail "a key in the rules file has a YAML tag or an anchor that Helm would read differently from Rolecall; remove it" -}}
{{- else if eq (replace "\ue000" "" $key) "<<" -}}
{{- $merges = ternary $value (list $value) (kindIs "slice" $value) -}}
{{- else -}}
{{- $_ := set $result $key $value -}}
{{- end -}}
{{- end -}}
{{- else if not (kindIs "invalid" .) -}}
{{- fail "in the rules file, permit, gate and what they merge must be maps with no YAML tags; run rolecall check on it" -}}
{{- end -}}
{{- range $merges -}}
{{- range $key, $value := include "rolecall.merged" . | fromJson -}}
{{- if not (hasKey $result $key) -}}
{{- $_ := set $result $key $value -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- toJson $result -}}
{{- end }}

{{/* One value's text as the agent reads it. It takes a list of the field's name and the value. */}}
{{- define "rolecall.scalar" -}}
{{- $field := first . -}}
{{- $value := last . -}}
{{- if kindIs "invalid" $value -}}
{{- else if and (kindIs "string" $value) (not (contains "\ue000!" $value)) -}}
{{- replace "\ue000" "" $value -}}
{{- else -}}
{{- fail (printf "%s in the rules file has a value that Helm would read differently from Rolecall (as %s); put it in quotes, with no YAML tag" $field (toJson $value | replace "\ue000" "")) -}}
{{- end -}}
{{- end }}
