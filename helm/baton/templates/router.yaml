{{- $w := include "baton.router" . | fromJson }}
{{- $pool := .Values.pools.default }}
{{- $flags := dict
  "host" "0.0.0.0"
  "ttft-limit" (.Values.limits).ttftMillis
  "gap-limit" (.Values.limits).gapMillis
  "max-queued" $w.maxQueued
  "max-attempts" $w.maxAttempts
  "breaker-pause" (printf "%ds" (int $w.breakerPauseSeconds))
  "queue-timeout" (printf "%ds" (int $w.timeouts.queueSeconds))
  "outage-timeout" (printf "%ds" (int $w.timeouts.outageSeconds))
  "shutdown-timeout" (printf "%ds" (int $w.timeouts.shutdownSeconds)) }}
{{- if $pool.enabled }}
  {{- $flags = merge $flags (dict
    "pod-selector" (include "baton.podSelector" (list . "default"))
    "model" $pool.model
    "revision" $pool.revision
    "load-format" $pool.loadFormat
    "served-model-name" $pool.servedModelName
    "disaggregate" $pool.disaggregate) }}
{{- end }}

{{- /* A router needs no weights, so it stays off the nodes' volume unless it has no other source. */}}
{{- $borrows := and $pool.enabled (or $pool.offline (isAbs $pool.model)) }}
{{- $volumes := dict "models" (ternary $pool.modelCache dict $borrows) }}
{{- $mounts := list (dict "name" "models" "mountPath" "/cache/models" "readOnly" $borrows) }}

{{- $scheme := "HTTP" }}
{{- with $w.tls.existingSecret }}
  {{- $scheme = "HTTPS" }}
  {{- $flags = merge $flags (dict "ssl-certfile" "/tls/tls.crt" "ssl-keyfile" "/tls/tls.key") }}
  {{- $_ := set $volumes "tls" (dict "secret" (dict "secretName" .)) }}
  {{- $mounts = append $mounts (dict "name" "tls" "mountPath" "/tls" "readOnly" true) }}
{{- end }}

{{- with $w.chatTemplate }}
  {{- $flags = merge $flags (dict "chat-template" "/chat-template/chat_template.jinja") }}
  {{- $name := printf "%s-chat-template" (include "baton.fullname" $) }}
  {{- $_ := set $volumes "chat-template" (dict "configMap" (dict "name" $name)) }}
  {{- $mounts = append $mounts (dict "name" "chat-template" "mountPath" "/chat-template" "readOnly" true) }}
  {{- /* A router reads it once, so a new text must make new Pods. */}}
  {{- $_ := set $w "podAnnotations" (merge (dict "checksum/chat-template" (sha256sum .)) $w.podAnnotations) }}
{{- end }}

{{- $grace := add $w.timeouts.unrouteSeconds $w.timeouts.shutdownSeconds 15 }}
{{- $parts := dict "root" . "workload" $w "graceSeconds" $grace "volumes" $volumes "mounts" $mounts
  "command" "router" "flags" $flags "secrets" (list "apiKey" "operatorToken" "clusterToken" "hubToken")
  "offline" $pool.offline "env" (include "baton.workerPoolsEnv" . | fromYamlArray)
  "port" "http" "ready" "/health" "scheme" $scheme }}
{{- include "baton.deployment" $parts }}
    spec:
      serviceAccountName: {{ include "baton.routerAccount" . | quote }}
      automountServiceAccountToken: true
      terminationGracePeriodSeconds: {{ $grace }}
      {{- include "baton.pod" $parts | nindent 6 }}
      containers:
        - {{ include "baton.container" $parts | indent 10 | trim }}
          ports:
            - {name: http, containerPort: 8000}
          {{- include "baton.probes" $parts | nindent 10 }}
          {{- with $w.timeouts.unrouteSeconds }}
          lifecycle:
            preStop:
              sleep: {seconds: {{ int . }}}
          {{- end }}
