{{- $installed := (lookup "v1" "Secret" .Release.Namespace (include "baton.fullname" .)).data | default dict }}
{{- $data := dict }}
{{- range $name, $secret := pick .Values.secrets "apiKey" "operatorToken" "clusterToken" }}
  {{- if not $secret.existingSecret }}
    {{- $key := kebabcase $name }}
    {{- $_ := set $data $key (get $installed $key | default (randAlphaNum 48 | b64enc)) }}
  {{- end }}
{{- end }}
{{- if $data -}}
apiVersion: v1
kind: Secret
{{ include "baton.metadata" (dict "root" .) }}
data: {{- toYaml $data | nindent 2 }}
{{- end }}
