{{- /* Values that are each allowed, but not together. */}}
{{- $pool := .Values.pools.default }}
{{- if and (eq $pool.layout "paired") (eq $pool.disaggregate "never") }}
  {{- fail "disaggregate is never, which would leave half of each pair idle: set layout to separate" }}
{{- end }}
{{- range $w := include "baton.nodes" . | fromJsonArray }}
  {{- if $w.autoscaling.enabled }}
    {{- if not $.Values.keda.prometheusUrl }}
      {{- fail "autoscaling needs keda.prometheusUrl" }}
    {{- else if gt (int $w.autoscaling.minReplicas) (int $w.autoscaling.maxReplicas) }}
      {{- fail (printf "the autoscaling of %s has minReplicas above maxReplicas" $w.component) }}
    {{- end }}
  {{- else if and (eq $w.component "prefill") (eq $pool.disaggregate "always") (not $w.replicas) }}
    {{- fail "disaggregate is always, so prefill.replicas must be at least 1" }}
  {{- end }}
{{- end }}
