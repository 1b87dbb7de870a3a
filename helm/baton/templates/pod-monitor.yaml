{{- $monitor := .Values.monitoring.podMonitor | default dict }}
{{- $ports := list }}
{{- range $w := include "baton.poolWorkloads" . | fromJsonArray }}
  {{- range include "baton.nodePorts" $w | fromJsonArray }}{{ $ports = append $ports .name }}{{ end }}
{{- end }}
{{- if and $monitor.enabled $ports }}
{{- with .Values.networkPolicy }}
  {{- if and .enabled (not (or .metricsFrom .nodesFrom)) }}
    {{- fail "the NetworkPolicy would keep Prometheus from the nodes: name it in networkPolicy.metricsFrom, such as [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]" }}
  {{- end }}
{{- end -}}
# Its job is NAMESPACE/NAME, so no query of the routers' job sees these series.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ include "baton.metadata" (dict "root" . "suffix" "nodes" "labels" $monitor.labels) }}
spec:
  selector:
    matchLabels: {{- include "baton.release" . | nindent 6 }}
    matchExpressions: [{key: baton/pool, operator: Exists}]
  podTargetLabels: [baton/pool]
  podMetricsEndpoints:
    {{- range uniq $ports }}
    - {port: {{ . }}, path: /metrics{{ with $monitor.interval }}, interval: {{ . }}{{ end }}}
    {{- end }}
{{- end }}
