{{- /* Values that are each allowed, but not together. Helm renders this folder before the templates above it. */}}
{{- include "baton.checkPools" . }}
{{- $pools := include "baton.pools" . | fromJson }}
{{- $router := set (include "baton.router" . | fromJson) "path" "router" }}
{{- range $w := append (include "baton.poolWorkloads" . | fromJsonArray) $router }}
  {{- $parts := dict "root" $ "workload" $w "pool" (get $pools ($w.pool | default "") | default dict) }}
  {{- if eq (toString $w.engine) "baton" }}{{ include "baton.checkNodes" $parts }}{{ end }}
  {{- if or (not $w.pool) (eq $w.engine "baton") }}{{ include "baton.checkFlags" $parts }}{{ end }}
  {{- include "baton.checkGpus" $parts }}
  {{- if ($w.autoscaling).enabled }}{{ include "baton.checkAutoscaling" $parts }}{{ end }}
{{- end }}
