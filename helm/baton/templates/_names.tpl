{{/* Short enough for a suffix within the 63 characters of a label. */}}
{{- define "baton.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-baton" .Release.Name) (contains "baton" .Release.Name) }}
{{- .Values.fullnameOverride | default $name | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "baton.release" -}}
app.kubernetes.io/name: baton
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The metadata of an object. Takes root, and optionally suffix, labels and annotations. */}}
{{- define "baton.metadata" -}}
metadata:
  name: {{ list (include "baton.fullname" .root) .suffix | compact | join "-" | quote }}
  namespace: {{ .root.Release.Namespace | quote }}
  {{- $own := include "baton.release" .root | fromYaml }}
  {{- $_ := set $own "app.kubernetes.io/version" .root.Chart.AppVersion }}
  {{- $_ := set $own "app.kubernetes.io/managed-by" .root.Release.Service }}
  labels: {{- merge $own (.labels | default dict) (.root.Values.commonLabels | default dict) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* How a router finds the Pods that the chart deploys for a pool. Takes the root and its name. */}}
{{- define "baton.podSelector" -}}
{{- printf "app.kubernetes.io/name=baton,app.kubernetes.io/instance=%s,baton/pool=%s" (first .).Release.Name (last .) }}
{{- end }}

{{- define "baton.routerAccount" -}}
{{- .Values.router.serviceAccount.name | default (printf "%s-router" (include "baton.fullname" .)) }}
{{- end }}

{{/* The label matchers of this release's series. */}}
{{- define "baton.series" -}}
{{- .Values.monitoring.selector | default (printf "namespace=%q,job=%q" .Release.Namespace (include "baton.fullname" .)) }}
{{- end }}
