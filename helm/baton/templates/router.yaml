{{- $w := include "baton.router" . | fromJson }}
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
{{- with (include "baton.pools" . | fromJson).default }}
  {{- $flags = merge $flags (include "baton.poolSettings" (dict "root" $ "name" "default" "pool" .) | fromJson) }}
  {{- if not .servedModelName }}{{ $_ := unset $flags "served-model-name" }}{{ end }}
{{- end }}
{{- $further := include "baton.furtherPools" . | fromJson }}
{{- $storage := include "baton.routerStorage" . | fromJson }}
{{- $volumes := $storage.volumes }}
{{- $mounts := $storage.mounts }}

{{- $scheme := "HTTP" }}
{{- with $w.tls.existingSecret }}
  {{- $scheme = "HTTPS" }}
  {{- $flags = merge $flags (dict "ssl-certfile" "/tls/tls.crt" "ssl-keyfile" "/tls/tls.key") }}
  {{- $_ := set $volumes "tls" (dict "secret" (dict "secretName" .)) }}
  {{- $mounts = append $mounts (dict "name" "tls" "mountPath" "/tls" "readOnly" true) }}
{{- end }}

{{- /* A file, since a router follows its changes and would not those of a variable. */}}
{{- with (.Values.secrets.extraApiKeys).existingSecret }}
  {{- $_ := set $flags "api-key-file" "/api-keys/keys" }}
  {{- $item := dict "key" ($.Values.secrets.extraApiKeys.key | default "api-keys") "path" "keys" }}
  {{- $_ := set $volumes "api-keys" (dict "secret" (dict "secretName" . "items" (list $item))) }}
  {{- $mounts = append $mounts (dict "name" "api-keys" "mountPath" "/api-keys" "readOnly" true) }}
{{- end }}

{{- with include "baton.chatTemplates" . | fromJson }}
  {{- $name := printf "%s-chat-template" (include "baton.fullname" $) }}
  {{- $_ := set $volumes "chat-template" (dict "configMap" (dict "name" $name)) }}
  {{- $mounts = append $mounts (dict "name" "chat-template" "mountPath" "/chat-template" "readOnly" true) }}
  {{- /* A router reads it once, so a new text must make new Pods. */}}
  {{- $_ := set $w "podAnnotations" (merge (dict "checksum/chat-template" (toJson . | sha256sum)) $w.podAnnotations) }}
{{- end }}

{{- $grace := add $w.timeouts.unrouteSeconds $w.timeouts.shutdownSeconds 15 }}
{{- $parts := dict "root" . "workload" $w "graceSeconds" $grace "volumes" $volumes "mounts" $mounts
  "command" "router" "flags" $flags "secrets" (list "apiKey" "operatorToken" "clusterToken" "hubToken")
  "args" $further.args "offline" $storage.offline "env" (concat $storage.env $further.env)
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
