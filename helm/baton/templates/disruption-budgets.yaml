{{- range $w := append (include "baton.poolWorkloads" . | fromJsonArray) (include "baton.router" . | fromJson) }}
{{- if $w.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "baton.metadata" (dict "root" $ "suffix" $w.suffix "labels" $w.selector) }}
spec:
  maxUnavailable: {{ toJson $w.disruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- toYaml $w.selector | nindent 6 }}
{{- end }}
{{- end }}
