{{- $router := include "baton.router" . | fromJson }}
{{- $own := dict "resources" (dict "requests" (dict "cpu" "100m" "memory" "256Mi")) "topologySpreadConstraints" list }}
{{- $layers := list (pick $router "image" "nodeSelector" "tolerations") $own }}
{{- $w := include "baton.workload" (dict "root" . "component" "check" "device" "cpu" "layers" $layers) | fromJson }}
{{- $_ := unset $w "initContainers" }}
{{- $scheme := "http" }}
{{- $parts := dict "root" . "workload" $w "command" "check" "secrets" (list "apiKey") "flags" dict "volumes" dict "mounts" list }}
{{- with $router.tls.existingSecret }}
  {{- $scheme = "https" }}
  {{- $_ := set $parts.flags "ssl-certfile" "/tls/tls.crt" }}
  {{- $_ := set $parts.volumes "tls" (dict "secret" (dict "secretName" . "items" (list (dict "key" "tls.crt" "path" "tls.crt")))) }}
  {{- $_ := set $parts "mounts" (list (dict "name" "tls" "mountPath" "/tls" "readOnly" true)) }}
{{- end }}
{{- $_ := set $parts.flags "url" (printf "%s://%s:%d" $scheme (include "baton.fullname" .) (int .Values.service.port)) -}}
apiVersion: v1
kind: Pod
{{ include "baton.metadata" (dict "root" . "suffix" "check" "labels" (merge $w.selector $w.podLabels) "annotations" (merge (dict "helm.sh/hook" "test") $w.podAnnotations)) }}
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  {{- include "baton.pod" $parts | nindent 2 }}
  containers:
    - {{ include "baton.container" $parts | indent 6 | trim }}
