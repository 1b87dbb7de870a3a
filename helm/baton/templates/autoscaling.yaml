{{- $pools := include "baton.pools" . | fromJson }}
{{- range $w := append (include "baton.poolWorkloads" . | fromJsonArray) (include "baton.router" . | fromJson) }}
{{- if ($w.autoscaling).enabled }}
{{- $name := printf "%s-%s" (include "baton.fullname" $) $w.suffix }}
{{- $parts := dict "root" $ "workload" $w "pool" (get $pools ($w.pool | default "")) }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "baton.metadata" (dict "root" $ "suffix" $w.suffix "labels" $w.selector) }}
spec:
  scaleTargetRef:
    name: {{ $name }}
  minReplicaCount: {{ int $w.autoscaling.minReplicas }}
  maxReplicaCount: {{ int $w.autoscaling.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      # KEDA's own prefix would make a long name too long.
      name: {{ $name }}
      behavior: {{- toYaml $w.autoscaling.behavior | nindent 8 }}
  triggers:
    {{- range $trigger, $needed := include (ternary "baton.routersNeeded" "baton.nodesNeeded" (empty $w.pool)) $parts | fromJson }}
    - type: prometheus
      name: {{ $trigger }}
      metricType: AverageValue
      {{- /* No data must not read as no load. */}}
      {{- $metadata := dict
        "serverAddress" $.Values.keda.prometheusUrl
        "query" $needed
        "threshold" ($w.nodesPerPod | default 1 | toJson)
        "ignoreNullValues" "false" }}
      metadata: {{- mergeOverwrite $metadata $.Values.keda.metadata | toYaml | nindent 8 }}
      {{- with $.Values.keda.authenticationRef }}
      authenticationRef: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
