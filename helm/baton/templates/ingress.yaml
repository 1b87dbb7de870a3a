{{- $ingress := .Values.ingress }}
{{- $annotations := deepCopy $ingress.annotations }}
{{- if eq .Values.service.sessionAffinity "ClientIP" }}
{{- /* ingress-nginx goes straight to the Pods, past the Service's affinity. */}}
{{- $annotations = merge $annotations (dict "nginx.ingress.kubernetes.io/upstream-hash-by" "$remote_addr") }}
{{- end }}
{{- if $ingress.enabled -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "baton.metadata" (dict "root" . "annotations" $annotations) }}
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
