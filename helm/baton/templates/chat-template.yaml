{{- with include "baton.chatTemplates" . | fromJson -}}
apiVersion: v1
kind: ConfigMap
{{ include "baton.metadata" (dict "root" $ "suffix" "chat-template") }}
data: {{ toJson . }}
{{- end }}
