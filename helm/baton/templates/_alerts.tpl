{{/* files/alerts.yaml with this release's values. As it stands, that file is for Compose's Prometheus. */}}
{{- define "baton.alerts" -}}
{{- $values := .Values.monitoring.alerts }}
{{- $unused := deepCopy ($values.rules | default dict) }}
{{- $threshold := `> [0-9.]+$` }}
{{- $file := .Files.Get "files/alerts.yaml" | fromYaml }}
{{- range $group := $file.groups }}
  {{- $kept := list }}
  {{- range $rule := $group.rules }}
    {{- $own := get $unused $rule.alert | default dict }}
    {{- $_ := unset $unused $rule.alert }}
    {{- $expr := replace `job="baton"` (include "baton.series" $) $rule.expr }}
    {{- if hasKey $own "threshold" }}
      {{- if not (regexMatch $threshold $expr) }}
        {{- fail (printf "monitoring.alerts.rules.%s has no threshold; it takes for, severity and enabled" $rule.alert) }}
      {{- end }}
      {{- $expr = regexReplaceAllLiteral $threshold $expr (printf "> %v" $own.threshold) }}
    {{- end }}
    {{- $_ = set $rule "expr" $expr }}
    {{- with $own.for }}{{ $_ = set $rule "for" . }}{{ end }}
    {{- with $own.severity }}{{ $_ = set $rule.labels "severity" . }}{{ end }}
    {{- with $values.runbookUrl }}
      {{- $_ = set $rule.annotations "runbook_url" (printf "%s#%s" . (lower $rule.alert)) }}
    {{- end }}
    {{- if dig "enabled" true $own }}{{ $kept = append $kept $rule }}{{ end }}
  {{- end }}
  {{- $_ := set $group "rules" $kept }}
{{- end }}
{{- range $name, $_ := $unused }}
  {{- fail (printf "monitoring.alerts.rules.%s names no alert; docs/alerts.md lists them" $name) }}
{{- end }}
{{- toYaml $file }}
{{- end }}
