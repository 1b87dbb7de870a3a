{{/* The chart's variables and then the user's. Of two with one name, only the later is kept. */}}
{{- define "baton.env" -}}
{{- $env := list }}
{{- range concat (include "baton.ownEnv" . | fromYamlArray) (.env | default list) (.workload.extraEnv | default list) }}
  {{- $name := .name }}
  {{- range $env }}{{ if eq .name $name }}{{ $env = without $env . }}{{ end }}{{ end }}
  {{- $env = append $env . }}
{{- end }}
{{- toYaml $env }}
{{- end }}

{{- define "baton.ownEnv" -}}
{{- $values := .root.Values -}}
- name: POD_IP
  valueFrom: {fieldRef: {fieldPath: status.podIP}}
{{- range $name := .secrets }}
{{- $secret := get $values.secrets $name }}
{{- $isHub := eq $name "hubToken" }}
{{- if or $secret.existingSecret (not $isHub) }}
- name: {{ ternary "HF_TOKEN" (printf "BATON_%s" (snakecase $name | upper)) $isHub }}
  valueFrom:
    secretKeyRef:
      name: {{ $secret.existingSecret | default (include "baton.fullname" $.root) | quote }}
      key: {{ ternary $secret.key (kebabcase $name) (not (empty $secret.existingSecret)) | quote }}
{{- end }}
{{- end }}
{{- /* Not when it is missing, as it is under --reuse-values from a chart that had no such value. */}}
{{- if and (has "clusterToken" .secrets) (eq (toString $values.encryption) "false") }}
- {name: BATON_ENCRYPTION, value: "off"}
{{- end }}
{{- if .offline }}
- {name: HF_HUB_OFFLINE, value: "1"}
{{- end }}
{{- with and (eq .command "router") $values.tracing.endpoint }}
- {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote . }}}
- {name: OTEL_TRACES_SAMPLER, value: parentbased_traceidratio}
- {name: OTEL_TRACES_SAMPLER_ARG, value: {{ float64 $values.tracing.sampleRatio | toJson | quote }}}
{{- end }}
{{- end }}
