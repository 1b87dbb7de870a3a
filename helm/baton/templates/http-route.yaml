{{- $route := .Values.httpRoute | default dict }}
{{- if $route.enabled -}}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
{{ include "baton.metadata" (dict "root" . "annotations" $route.annotations) }}
spec:
  {{- if not $route.parentRefs }}
    {{- fail "httpRoute needs its Gateway: set httpRoute.parentRefs, such as [{name: my-gateway}]" }}
  {{- else if not $route.paths }}
    {{- include "baton.refuseOldDefaults" . }}
  {{- end }}
  parentRefs: {{- toYaml $route.parentRefs | nindent 4 }}
  {{- with $route.hostnames }}
  hostnames: {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    - matches:
        {{- range $route.paths }}
        - path: {type: PathPrefix, value: {{ quote . }}}
        {{- end }}
      backendRefs:
        - {name: {{ include "baton.fullname" . | quote }}, port: {{ int .Values.service.port }}}
      {{- with $route.timeout }}
      timeouts: {request: {{ quote . }}}
      {{- end }}
{{- end }}
