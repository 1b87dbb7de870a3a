{{- with .Values.router.chatTemplate -}}
apiVersion: v1
kind: ConfigMap
{{ include "baton.metadata" (dict "root" $ "suffix" "chat-template") }}
data:
  chat_template.jinja: {{ toJson . }}
{{- end }}
