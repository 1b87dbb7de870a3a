{{- /*
Every router reports every node, so each query takes one reading for each address. It then sums
over the nodes, because the autoscaler divides by the number of replicas.
*/}}
{{- $series := include "baton.series" . }}
{{- /* Only a router with several pools labels its series by pool. */}}
{{- if include "baton.workerPools" . | fromJson }}{{ $series = printf `%s,pool=~"default|"` $series }}{{ end }}
{{- $blocks := printf `sum by (url, instance) (baton_node_blocks{%s,role="decode"` $series }}
{{- $kvUse := printf `sum(max by (url) (%s,state=~"held|quarantined"}) / %s})))` $blocks $blocks }}

{{- range $w := include "baton.nodes" . | fromJsonArray }}
{{- if $w.autoscaling.enabled }}
{{- $anyRole := eq $w.component "node" }}
{{- $queued := printf `sum(max by (url) (baton_node_queued_prompt_tokens{%s%s}))` $series (ternary "" `,role="prefill"` $anyRole) }}
{{- $targets := dict "queuedTokens" (float64 $w.autoscaling.queuedTokens) "kvUse" (float64 $w.autoscaling.kvUse) "nodesNeeded" ($w.nodesPerPod | default 1) }}
{{- $triggers := dict "queuedTokens" $queued "kvUse" $kvUse }}
{{- $triggers = omit $triggers (get (dict "prefill" "kvUse" "decode" "queuedTokens") $w.component) }}
{{- /* One Deployment holds both roles, so their needs add up. */}}
{{- if $anyRole }}
  {{- $triggers = dict "nodesNeeded" (printf "(%s / %s + %s / %s)" $queued (toJson $targets.queuedTokens) $kvUse (toJson $targets.kvUse)) }}
{{- end }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "baton.metadata" (dict "root" $ "suffix" $w.component "labels" $w.selector) }}
spec:
  scaleTargetRef:
    name: {{ include "baton.fullname" $ }}-{{ $w.component }}
  minReplicaCount: {{ int $w.autoscaling.minReplicas }}
  maxReplicaCount: {{ int $w.autoscaling.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      # KEDA's own prefix would make a long name too long.
      name: {{ include "baton.fullname" $ }}-{{ $w.component }}
      behavior: {{- toYaml $w.autoscaling.behavior | nindent 8 }}
  triggers:
    {{- range $target, $total := $triggers }}
    - type: prometheus
      name: {{ kebabcase $target }}
      metricType: AverageValue
      {{- /* No data must not read as no load. */}}
      {{- $metadata := dict
        "serverAddress" $.Values.keda.prometheusUrl
        "query" (printf "avg_over_time(%s[1m:10s])" $total)
        "threshold" (get $targets $target | toJson)
        "ignoreNullValues" "false" }}
      metadata: {{- mergeOverwrite $metadata $.Values.keda.metadata | toYaml | nindent 8 }}
      {{- with $.Values.keda.authenticationRef }}
      authenticationRef: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
