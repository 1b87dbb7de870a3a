{{- /* Only a string is a template, so that an object may hold the braces of an alert or of Jinja. */}}
{{- range .Values.extraObjects }}
---
{{- if kindIs "string" . }}
{{ tpl . $ }}
{{- else }}
{{ mergeOverwrite (dict "metadata" (dict "labels" (deepCopy ($.Values.commonLabels | default dict)))) . | toYaml }}
{{- end }}
{{- end }}
