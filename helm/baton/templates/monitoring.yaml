{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.serviceMonitor.enabled }}
---
# The alerts, the dashboards and autoscaling read only the routers, which report for the nodes too.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "baton.metadata" (dict "root" . "labels" $monitoring.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels: {{- (include "baton.router" . | fromJson).selector | toYaml | nindent 6 }}
  endpoints:
    - path: /metrics
      honorLabels: true # the operator has a label endpoint of its own
      interval: {{ $monitoring.serviceMonitor.interval }}
      {{- if .Values.router.tls.existingSecret }}
      port: https
      scheme: https
      tlsConfig: {{- $monitoring.serviceMonitor.tlsConfig | default (dict "insecureSkipVerify" true) | toYaml | nindent 8 }}
      {{- else }}
      port: http
      {{- end }}
{{- end }}

{{- if $monitoring.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "baton.metadata" (dict "root" . "labels" $monitoring.alerts.labels) }}
spec: {{- include "baton.alerts" . | nindent 2 }}
{{- end }}

{{- if $monitoring.dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
{{- $suffix := printf "dashboard-%s" (base $path | trimSuffix ".json") }}
---
apiVersion: v1
kind: ConfigMap
{{ include "baton.metadata" (dict "root" $ "suffix" $suffix "labels" $monitoring.dashboards.labels "annotations" $monitoring.dashboards.annotations) }}
data:
  baton-{{ base $path }}: {{ $.Files.Get $path | toJson }}
{{- end }}
{{- end }}
