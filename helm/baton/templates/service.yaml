{{- $router := include "baton.router" . | fromJson -}}
apiVersion: v1
kind: Service
{{ include "baton.metadata" (dict "root" . "labels" $router.selector "annotations" .Values.service.annotations) }}
spec:
  type: {{ .Values.service.type }}
  sessionAffinity: {{ .Values.service.sessionAffinity }}
  selector: {{- toYaml $router.selector | nindent 4 }}
  ports:
    {{- $scheme := ternary "http" "https" (empty $router.tls.existingSecret) }}
    - name: {{ $scheme }}
      appProtocol: {{ $scheme }}
      port: {{ int .Values.service.port }}
      targetPort: http
