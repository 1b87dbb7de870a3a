{{- $ingress := .Values.ingress }}
{{- if $ingress.enabled -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "baton.metadata" (dict "root" . "annotations" $ingress.annotations) }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tls.existingSecret }}
  tls:
    - secretName: {{ quote . }}
      hosts: [{{ required "ingress.tls needs ingress.host" $ingress.host | quote }}]
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          {{- range $ingress.paths }}
          - path: {{ quote . }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "baton.fullname" $ }}
                port: {number: {{ int $.Values.service.port }}}
          {{- end }}
{{- end }}
